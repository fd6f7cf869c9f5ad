package dev.quorate.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Causes the faults. Each run draws its own mix, because a bug that needs three particular faults shows sooner in a run
 * that has few others. Every fault but damage undoes itself after a while.
 */
final class Nemesis {
    private final Cluster cluster;
    private final World world;
    private final List<Consumer<Machine>> faults = new ArrayList<>();
    private final long meanGapMicros;
    private final double briefFaultShare;
    private boolean active = true;

    Nemesis(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        var operator = new Operator(cluster);
        List<Consumer<Machine>> all = List.of(
                machine -> bounce(machine, Machine::kill),
                machine -> bounce(machine, Machine::cutPower),
                machine -> cutPowerOfMany(),
                machine -> machine.disk.haltAfter(world.random.nextInt(25)),
                this::stop,
                this::pause,
                this::isolate,
                this::split,
                this::cutOneWay,
                machine -> strandLeader(),
                machine -> changeWeather(),
                this::slowDown,
                Machine::failNextSync,
                this::fillDisk,
                this::damage,
                this::damage,
                machine -> machine.clockSkewMs += world.random.nextInt(-60_000, 60_000),
                machine -> operator.transferLeadership(),
                machine -> operator.changeVoters());
        while (faults.size() < 3) {
            all.stream().filter(fault -> world.chance(0.5)).forEach(faults::add);
        }
        if (cluster.shape.quorum() != Shape.Quorum.STATIC) {
            faults.addAll(Collections.nCopies(world.random.nextInt(faults.size()), machine -> operator.changeVoters()));
        }
        meanGapMicros = world.pick(List.of(80, 200, 600)) * World.MS;
        briefFaultShare = world.pick(List.of(0.2, 0.8));
        Map<Referee.Moment, Double> ambushRates = new EnumMap<>(Referee.Moment.class);
        for (Referee.Moment moment : Referee.Moment.values()) {
            ambushRates.put(moment, world.pick(List.of(0.0, 0.0, 0.2, 0.6)));
        }
        cluster.referee.onMoment = (moment, machine) -> {
            if (world.chance(ambushRates.get(moment))) {
                long delay = world.chance(0.3) ? 0 : world.anyScaleUpTo(50 * World.MS + machine.syncMicros);
                world.after(delay, () -> ambush(machine));
            }
        };
    }

    void start() {
        world.after(world.random.nextLong(2 * meanGapMicros), () -> {
            if (active) {
                Machine leader = cluster.leader();
                world.pick(faults).accept(leader != null && world.chance(0.35) ? leader : world.pick(cluster.machines));
                start();
            }
        });
    }

    void stop() {
        active = false;
        cluster.wires.calm();
        for (Machine machine : cluster.machines) {
            machine.makeRoom();
            machine.disk.haltAfter(Long.MAX_VALUE);
            machine.syncMicros = 400;
            machine.stallRate = 0;
            if (machine.isUp()) {
                machine.process().resume();
            }
            machine.start();
        }
    }

    private void ambush(Machine machine) {
        if (active && world.chance(0.6)) {
            bounce(machine, world.chance(0.5) ? Machine::kill : Machine::cutPower);
        } else if (active) {
            world.pick(faults).accept(world.chance(0.5) ? machine : world.pick(cluster.controllers));
        }
    }

    private void later(Runnable undo) {
        world.after(
                world.chance(briefFaultShare)
                        ? world.anyScaleUpTo(300 * World.MS)
                        : world.random.nextLong(2000 * World.MS),
                undo);
    }

    private void bounce(Machine machine, Consumer<Machine> blow) {
        blow.accept(machine);
        later(() -> {
            if (active && world.chance(0.1) && !machine.isUp()) {
                machine.tell("will halt as it recovers");
                machine.disk.haltAfter(world.random.nextInt(30));
            }
            cluster.supervisor(machine).run();
        });
    }

    private void cutPowerOfMany() {
        double share = world.pick(List.of(0.6, 1.0));
        cluster.machines.stream().filter(each -> world.chance(share)).forEach(each -> bounce(each, Machine::cutPower));
    }

    private void stop(Machine machine) {
        if (machine.isUp()) {
            machine.tell("is told to stop");
            machine.process().stop();
        }
    }

    private void pause(Machine machine) {
        if (machine.isUp()) {
            NodeProcess process = machine.process();
            machine.tell("pauses");
            process.pause();
            later(process::resume);
        }
    }

    private void isolate(Machine machine) {
        partition(List.of(machine));
    }

    private void split(Machine machine) {
        partition(cluster.machines.stream()
                .filter(each -> each == machine || world.chance(0.3))
                .toList());
    }

    /** Cuts the leader off until it has been replaced, then gives it one node, perhaps with a damaged disk. */
    private void strandLeader() {
        Machine leader = cluster.leader();
        if (leader == null) {
            return;
        }
        cut(List.of(leader));
        world.after((600 + world.random.nextLong(600)) * World.MS, () -> {
            Machine defector = world.pick(cluster.controllers);
            if (active) {
                reconnect(leader);
                partition(List.of(leader, defector));
                damage(defector);
            }
        });
    }

    private void partition(List<Machine> side) {
        cut(side);
        later(() -> side.forEach(this::reconnect));
    }

    private void cut(List<Machine> side) {
        for (Machine inside : side) {
            for (Machine outside : cluster.machines) {
                if (!side.contains(outside)) {
                    cluster.wires.cut(inside.id, outside.id);
                    cluster.wires.cut(outside.id, inside.id);
                }
            }
            inside.tell("is partitioned off");
        }
    }

    private void cutOneWay(Machine machine) {
        boolean deaf = world.chance(0.5);
        for (Machine other : cluster.machines) {
            if (world.chance(0.6)) {
                cluster.wires.cut(deaf ? other.id : machine.id, deaf ? machine.id : other.id);
                machine.tell((deaf ? "cannot hear node " : "is not heard by node ") + other.id);
            }
        }
        later(() -> reconnect(machine));
    }

    private void reconnect(Machine machine) {
        machine.tell("is reconnected");
        for (Machine other : cluster.machines) {
            cluster.wires.mend(machine.id, other.id);
            cluster.wires.mend(other.id, machine.id);
        }
    }

    private void changeWeather() {
        cluster.wires.lossRate = world.pick(List.of(0.0, 0.0, 0.003, 0.02));
        cluster.wires.duplicationRate = world.pick(List.of(0.0, 0.1));
        cluster.wires.resetRate = world.pick(List.of(0.0, 0.01, 0.1));
        cluster.wires.stragglerRate = world.pick(List.of(0.0, 0.0, 0.003, 0.02));
    }

    private void slowDown(Machine machine) {
        for (Machine each : world.chance(0.5) ? List.of(machine) : cluster.controllers) {
            each.syncMicros = 400 + world.anyScaleUpTo(600 * World.MS);
            each.stallRate = world.pick(List.of(0.0, 0.05));
            each.tell("takes up to " + each.syncMicros / World.MS + " ms to sync");
        }
    }

    private void fillDisk(Machine machine) {
        machine.fillDisk();
        later(machine::makeRoom);
    }

    private void damage(Machine machine) {
        if (!machine.isUp() || (machine.isController() && !canSpareADisk())) {
            return;
        }
        switch (world.random.nextInt(5)) {
            case 0 -> bounce(machine, Machine::deleteElectionState);
            case 1 -> bounce(machine, world.chance(0.5) ? Machine::wipeWithNewDirectoryId : Machine::wipe);
            case 2 -> machine.flipBit();
            default -> {
                machine.flipBit();
                bounce(machine, Machine::kill);
            }
        }
    }

    /** In a dynamic quorum, a new directory leaves a dead voter behind until somebody removes it. */
    private boolean canSpareADisk() {
        boolean isStatic = cluster.shape.quorum() == Shape.Quorum.STATIC;
        long lost = cluster.controllers.stream()
                .filter(each -> !each.isSound() || (!isStatic && each.hasNewDirectoryId()))
                .count();
        return lost < cluster.shape.spareDisks();
    }
}
