package dev.quorate.simulation;

import dev.quorate.simulation.Coverage.Event;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Edits {@code controller.quorum.voters} as a rolling restart does: one node after another, without waiting for any.
 * Voters that the new list leaves out run on with the old one.
 */
final class VoterListEdits {
    private static final int MOST_VOTERS = 5;

    private final Cluster cluster;
    private final World world;
    /** Oldest first. Any of them may be in force until the last has been seen to work everywhere. */
    private final List<List<Integer>> lists = new ArrayList<>();

    private final Deque<Machine> unedited = new ArrayDeque<>();
    private boolean takenBack;

    VoterListEdits(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        lists.add(cluster.shape.firstVoters());
    }

    List<List<Integer>> inForce() {
        return lists;
    }

    private List<Integer> newest() {
        return lists.get(lists.size() - 1);
    }

    boolean wasEdited() {
        return lists.size() > 1;
    }

    /** Whether the new list keeps no majority of the old. The quorum must then stay safe, but need not go on. */
    boolean isTooGreatAChange() {
        return wasEdited()
                && 2 * lists.get(0).stream().filter(newest()::contains).count()
                        <= lists.get(0).size();
    }

    /** What the operator is told to do then. */
    void goBack() {
        takenBack = true;
        lists.remove(lists.size() - 1);
        unedited.clear();
        for (Machine machine : cluster.machines) {
            if (leavesOut(machine)) {
                machine.switchOff();
            } else if (!machine.voterList.equals(newest())) {
                machine.tell("is given the voter list " + newest() + " again");
                machine.voterList = newest();
                machine.kill();
                machine.start();
            }
        }
    }

    boolean wasTakenBack() {
        return takenBack;
    }

    boolean leavesOut(Machine machine) {
        return cluster.shape.quorum() == ClusterShape.Quorum.EDITED
                && machine.isController()
                && !newest().contains(machine.id);
    }

    List<Machine> everyListedController() {
        return cluster.controllers.stream()
                .filter(each -> !leavesOut(each) || lists.stream().anyMatch(list -> list.contains(each.id)))
                .toList();
    }

    /** Begins an edit if there has been none, and takes it one node further. */
    void editNext(Consumer<Machine> restart) {
        if (!wasEdited() && cluster.invariants.committedOffset() > 0) {
            begin();
        }
        Machine machine = unedited.poll();
        if (machine != null) {
            machine.tell("is given the voter list " + newest());
            machine.voterList = newest();
            machine.startsAfterFaults = false;
            machine.switchOn();
            restart.accept(machine);
        }
    }

    /** Adds up to two voters and drops up to two, but keeps one at least. */
    private void begin() {
        List<Integer> spare = world.shuffled(cluster.controllers.stream()
                .map(each -> each.id)
                .filter(id -> !newest().contains(id))
                .toList());
        List<Integer> next = world.shuffled(newest());
        next.subList(0, world.random.nextInt(Math.min(3, next.size()))).clear();
        int added = Math.min(spare.size(), MOST_VOTERS - next.size());
        next.addAll(spare.subList(0, world.random.nextInt(added + 1)));
        next.sort(null);
        if (!next.equals(newest())) {
            lists.add(List.copyOf(next));
            world.coverage.note(Event.LIST_EDITED);
            world.shuffled(cluster.machines).stream()
                    .filter(each -> !leavesOut(each))
                    .forEach(unedited::add);
        }
    }

    void finishEdit() {
        while (!unedited.isEmpty()) {
            editNext(machine -> {
                machine.kill();
                machine.start();
            });
        }
    }

    /** For when the new list has been running everywhere, with a leader. From here on it alone must do. */
    void retireOldList() {
        lists.subList(0, lists.size() - 1).clear();
    }

    void switchOffDroppedVoters() {
        cluster.controllers.stream().filter(this::leavesOut).forEach(Machine::switchOff);
    }
}
