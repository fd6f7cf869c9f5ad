package dev.quorate.simulation;

import dev.quorate.simulation.Coverage.Event;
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
final class FaultInjector {
    private final Cluster cluster;
    private final World world;
    private final List<Consumer<Machine>> faults = new ArrayList<>();
    private final Operator operator;
    private final DiskFaults damage;
    private final double rejectingShare;
    private final long meanGapMicros;
    private final double briefFaultShare;
    private boolean active = true;

    FaultInjector(Cluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
        operator = new Operator(cluster);
        damage = new DiskFaults(cluster, /* reckless= */ world.chance(0.1));
        rejectingShare = world.pick(List.of(0.0, 0.5, 1.0));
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
                machine -> changeConditions(),
                this::slowDown,
                Machine::failNextSync,
                this::fillDisk,
                this::damage,
                this::damage,
                damage::flipBit,
                this::putBackOldCopy,
                machine -> electAnOldCopy(),
                machine -> bounce(machine, Machine::moveMetadataDirectory),
                this::withholdName,
                machine -> swapAddresses(),
                machine -> machine.clockSkewMs += world.random.nextInt(-60_000, 60_000),
                machine -> operator.transferLeadership(),
                machine -> operator.changeVoters());
        while (faults.size() < 3) {
            all.stream().filter(fault -> world.chance(0.5)).forEach(faults::add);
        }
        if (cluster.shape.quorum() == ClusterShape.Quorum.EDITED) {
            faults.addAll(Collections.nCopies(1 + world.random.nextInt(faults.size()), machine -> editVoterList()));
        } else if (!cluster.shape.staysStatic()) {
            faults.addAll(Collections.nCopies(world.random.nextInt(faults.size()), machine -> operator.changeVoters()));
        }
        meanGapMicros = world.pick(List.of(80, 200, 600)) * World.MS;
        briefFaultShare = world.pick(List.of(0.2, 0.8));
        Map<InvariantChecker.Moment, Double> ambushRates = new EnumMap<>(InvariantChecker.Moment.class);
        for (InvariantChecker.Moment moment : InvariantChecker.Moment.values()) {
            ambushRates.put(moment, world.pick(List.of(0.0, 0.0, 0.2, 0.6)));
        }
        cluster.invariants.onMoment = (moment, machine) -> {
            if (world.chance(ambushRates.get(moment))) {
                long delay = world.chance(0.3) ? 0 : world.anyScaleUpTo(50 * World.MS + machine.syncMicros);
                world.after(delay, () -> ambush(machine));
            }
        };
    }

    /** Starts the machines, some of them late, and then the faults. */
    void start() {
        double lateShare = world.chance(0.15) ? 0.4 : 0;
        for (Machine machine : cluster.machines) {
            if (machine.isSwitchedOn() && world.chance(lateShare)) {
                world.coverage.note(Event.LATE_FIRST_START);
                machine.switchOff();
                machine.startsAfterFaults = machine.isController() && world.chance(0.5);
                long delay = world.random.nextLong(4000 * World.MS);
                world.after(machine.startsAfterFaults ? Simulation.FAULT_PHASE_MICROS : delay, () -> {
                    machine.switchOn();
                    if (!machine.startsAfterFaults) {
                        machine.start();
                    }
                });
            } else {
                world.after(world.anyScaleUpTo(200 * World.MS), machine::start);
            }
        }
        if (lateShare > 0 || world.chance(0.3)) {
            world.after((2200 + world.random.nextLong(1000)) * World.MS, operator::consentToFounding);
        }
        strikeLater();
    }

    /** Leaves fresh damage for the survivors to deal with, which a leader would otherwise have had repaired. */
    void strikeLastBlows() {
        // Only founders with whole disks can tell a late voter from one that lost its disk.
        if (cluster.controllers.stream().anyMatch(machine -> machine.startsAfterFaults)) {
            return;
        }
        for (int blows = world.random.nextInt(4); blows > 0; blows--) {
            damage.any(world.pick(cluster.controllers));
        }
    }

    private void strikeLater() {
        world.after(world.random.nextLong(2 * meanGapMicros), () -> {
            if (active) {
                Machine leader = cluster.leader();
                world.pick(faults).accept(leader != null && world.chance(0.35) ? leader : world.pick(cluster.machines));
                strikeLater();
            }
        });
    }

    void stop() {
        active = false;
        cluster.network.calm();
        cluster.dns.refreshAll();
        for (Machine machine : cluster.machines) {
            machine.makeRoom();
            machine.disk.haltAfter(Long.MAX_VALUE);
            machine.syncMicros = Machine.FAST_SYNC_MICROS;
            machine.blockingSyncMicros = 0;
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
            machine.start();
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
            SimulatedProcess process = machine.process();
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
        boolean rejecting = world.chance(rejectingShare);
        for (Machine inside : side) {
            for (Machine outside : cluster.machines) {
                if (!side.contains(outside)) {
                    cluster.network.cut(inside.id, outside.id, rejecting);
                    cluster.network.cut(outside.id, inside.id, rejecting);
                }
            }
            inside.tell("is partitioned off" + (rejecting ? " by a firewall that rejects" : ""));
        }
    }

    private void cutOneWay(Machine machine) {
        boolean deaf = world.chance(0.5);
        for (Machine other : cluster.machines) {
            if (world.chance(0.6)) {
                cluster.network.cut(
                        deaf ? other.id : machine.id, deaf ? machine.id : other.id, world.chance(rejectingShare));
                machine.tell((deaf ? "cannot hear node " : "is not heard by node ") + other.id);
            }
        }
        later(() -> reconnect(machine));
    }

    private void reconnect(Machine machine) {
        machine.tell("is reconnected");
        for (Machine other : cluster.machines) {
            cluster.network.mend(machine.id, other.id);
            cluster.network.mend(other.id, machine.id);
        }
    }

    private void changeConditions() {
        cluster.network.lossRate = world.pick(List.of(0.0, 0.0, 0.003, 0.02));
        cluster.network.duplicationRate = world.pick(List.of(0.0, 0.1));
        cluster.network.resetRate = world.pick(List.of(0.0, 0.01, 0.1));
        cluster.network.stragglerRate = world.pick(List.of(0.0, 0.0, 0.003, 0.02));
    }

    private void slowDown(Machine machine) {
        for (Machine each : world.chance(0.5) ? List.of(machine) : cluster.controllers) {
            slowDown(each, world.anyScaleUpTo(800 * World.MS));
            each.stallRate = world.pick(List.of(0.0, 0.05));
        }
    }

    void slowDown(Machine machine, long syncMicros) {
        machine.tell("takes " + syncMicros / World.MS + " ms to sync");
        machine.syncMicros = Machine.FAST_SYNC_MICROS + syncMicros;
        machine.blockingSyncMicros = syncMicros;
        machine.history.onHindrance();
    }

    private void fillDisk(Machine machine) {
        machine.fillDisk();
        later(machine::makeRoom);
    }

    private void damage(Machine machine) {
        bounce(machine, damage::any);
    }

    private void putBackOldCopy(Machine machine) {
        DiskFaults.Copy copy = damage.copy(machine);
        laterIfActive(() -> bounce(machine, each -> damage.putBack(each, copy)));
    }

    /** Lets some followers lag, puts the rest back to before the writes that those missed, and hides the leader. */
    private void electAnOldCopy() {
        Machine leader = cluster.leader();
        Machine victim = world.pick(cluster.controllers);
        if (leader == null || leader == victim || !world.chance(0.3)) {
            return;
        }
        int voters = leader.process().status().membership().voters().size();
        List<Machine> laggards = world.shuffled(cluster.controllers).stream()
                .filter(each -> each != leader && each != victim)
                .limit((voters - 1) / 2)
                .toList();
        cut(laggards);
        DiskFaults.Copy copy = damage.copy(victim);
        laterIfActive(() -> {
            bounce(victim, each -> damage.putBack(each, copy));
            laggards.forEach(this::reconnect);
            if (world.chance(0.5)) {
                leader.cutPower();
            } else {
                leader.kill();
            }
            world.after(world.random.nextLong(2000 * World.MS), leader::start);
        });
    }

    private void editVoterList() {
        cluster.voterListEdits.editNext(machine -> {
            if (machine.isUp() && machine.process().isRunnable() && world.chance(0.5)) {
                stop(machine);
            } else {
                bounce(machine, Machine::kill);
            }
            // Each list's nodes on their own are where two majorities could form.
            if (world.chance(0.3)) {
                List<Machine> edited = cluster.controllers.stream()
                        .filter(each -> each.voterList.equals(machine.voterList))
                        .toList();
                cut(edited);
                world.after(world.random.nextLong(2500 * World.MS), () -> edited.forEach(this::reconnect));
            }
        });
    }

    private void withholdName(Machine asker) {
        for (Machine name : cluster.controllers) {
            if (world.chance(0.7)) {
                cluster.dns.withhold(asker, name);
                later(() -> cluster.dns.refresh(asker, name));
            }
        }
        bounce(asker, Machine::kill);
    }

    /** Two controllers restart on each other's addresses, and each cached answer for their names expires by itself. */
    private void swapAddresses() {
        List<Machine> pair = world.shuffled(cluster.controllers);
        for (int i = 0; i < 2 && pair.size() > 1; i++) {
            Machine name = pair.get(i);
            for (Machine asker : cluster.machines) {
                cluster.dns.mislead(asker, name, pair.get(1 - i));
                later(() -> cluster.dns.refresh(asker, name));
            }
            bounce(name, Machine::kill);
        }
    }

    private void laterIfActive(Runnable fault) {
        later(() -> {
            if (active) {
                fault.run();
            }
        });
    }
}
