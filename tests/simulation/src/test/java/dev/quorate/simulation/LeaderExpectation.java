package dev.quorate.simulation;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.simulation.MachineHistory.Health;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says when the controllers that are switched on provably hold all that was committed, so that a leader is owed. */
final class LeaderExpectation {
    private final Cluster cluster;

    LeaderExpectation(Cluster cluster) {
        this.cluster = cluster;
    }

    boolean isOwed() {
        return isOwedWithout(null);
    }

    boolean isOwedWithout(@Nullable Machine absent) {
        return isOwed(each -> each == absent, machine -> machine.history.health());
    }

    /**
     * A copy from before a change of the voter list refuses every candidate that has dropped the old list. It must,
     * since it would see just the same if the quorum had moved on to its list, and an operator were editing that back.
     */
    boolean isOwedWithoutCopiesFromBeforeAnEdit() {
        return isOwed(LeaderExpectation::isCopyFromBeforeAnEdit, machine -> machine.history.health());
    }

    private static boolean isCopyFromBeforeAnEdit(Machine machine) {
        QuorumProblem problem = machine.isUp() ? machine.process().status().problem() : null;
        return machine.history.isBehindItsPast()
                && problem != null
                && problem.kind() == QuorumProblem.Kind.VOTER_LIST_CHANGING;
    }

    boolean wouldBeOwedAfter(Machine victim, Health damage) {
        return cluster.invariants.hasSeenALeader()
                && isOwed(
                        each -> false,
                        each -> each == victim ? each.history.healthAfter(damage) : each.history.health());
    }

    private boolean isOwed(Predicate<Machine> absent, Function<Machine, Health> health) {
        List<Machine> present = cluster.controllers.stream()
                .filter(each -> each.isSwitchedOn() && !absent.test(each))
                .toList();
        boolean allPresent = present.containsAll(cluster.voterListEdits.everyListedController());
        if (cluster.voterListEdits.isTooGreatAChange()) {
            return false;
        }
        if (!cluster.invariants.hasSeenALeader()) {
            return allPresent && present.stream().noneMatch(each -> each.history.wasDamagedInPart());
        }
        // Raft's own promise, which also covers a leader that has to come from among the removed voters.
        if (allPresent
                && !wasEditedBeforeAllHadJoined(health)
                && present.stream().noneMatch(each -> each.history.wasEverDamaged())
                && present.stream().allMatch(each -> health.apply(each).compareTo(Health.INTACT) <= 0)) {
            return true;
        }
        for (Machine candidate : present) {
            RaftStatus status = candidate.history.status();
            if (health.apply(candidate) == Health.INTACT
                    && status.logEnd().endOffset() > 0
                    && electorates(status).stream().allMatch(voters -> wins(candidate, voters, present, health))) {
                return true;
            }
        }
        return false;
    }

    /** Those that have joined may then be a majority of the old list only with a voter that the new one leaves out. */
    private boolean wasEditedBeforeAllHadJoined(Function<Machine, Health> health) {
        return cluster.voterListEdits.wasEdited()
                && cluster.shape.firstVoters().stream().anyMatch(id -> health.apply(cluster.machine(id)) == Health.NEW);
    }

    private List<List<ReplicaKey>> electorates(RaftStatus candidate) {
        if (candidate.membership().isDynamic()) {
            return List.of(candidate.membership().voters().voters().stream()
                    .map(Voter::key)
                    .toList());
        }
        return cluster.voterListEdits.inForce().stream()
                .map(ids -> ids.stream().map(ReplicaKey::of).toList())
                .toList();
    }

    /**
     * A supporter is a voter that can show that it never acknowledged more than the candidate holds. If every majority
     * includes one, the candidate holds every commit. It still needs a majority to be present, for its own commits.
     */
    private boolean wins(
            Machine candidate, List<ReplicaKey> voters, List<Machine> present, Function<Machine, Health> health) {
        RaftStatus status = candidate.history.status();
        LogPosition log = status.logEnd();
        // A candidate has no address for a voter that its own list leaves out.
        List<Machine> members = present.stream()
                .filter(each -> status.membership().voters().contains(each.key()))
                .filter(each -> voters.stream().anyMatch(voter -> voter.names(each.key())))
                .toList();
        long supporters = members.stream()
                .filter(each -> switch (health.apply(each)) {
                    case INTACT -> each.history.status().logEnd().compareTo(log) <= 0;
                    case BITS_FLIPPED -> each.history.longestLog().compareTo(log) <= 0;
                    case NEW -> isKnownToBeLate(each);
                    case DOUBTFUL -> false;
                })
                .count();
        int majority = voters.size() / 2 + 1;
        // A dynamic leader may have added a voter, and committed with its help, without any survivor's knowledge.
        int needed = status.membership().isDynamic() ? majority : voters.size() - majority + 1;
        return members.contains(candidate) && members.size() >= majority && supporters >= needed;
    }

    private boolean isKnownToBeLate(Machine voter) {
        List<Integer> firstVoters = cluster.shape.firstVoters();
        // A voter that joined later cannot say who was absent, and the others take that as a reason to forget.
        // They do not remember again when the edit that brought it in is taken back.
        return voter.startsAfterFaults
                && !cluster.voterListEdits.wasTakenBack()
                && !cluster.invariants.hasSeenVotersOtherThan(firstVoters)
                && firstVoters.stream()
                        .map(cluster::machine)
                        .filter(each -> each != voter)
                        .allMatch(each -> each.history.isAFounder()
                                && each.history
                                        .status()
                                        .membership()
                                        .voters()
                                        .ids()
                                        .equals(firstVoters));
    }
}
