package dev.quorate.simulation;

import dev.quorate.node.role.Committed;
import dev.quorate.simulation.Coverage.Event;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One seed: a first start, some seconds of faults under load, and a calm in which the cluster must recover in full. */
final class Simulation {
    static final long FAULT_PHASE_MICROS = 6000 * World.MS;
    private static final long PATIENCE_MICROS = 60_000 * World.MS;
    private static final long GLANCE_MICROS = 50 * World.MS;
    private static final long AFTERMATH_MICROS = 3000 * World.MS;
    private static final long SLOWEST_SYNC_MICROS = 800 * World.MS;

    private final World world;
    private final Cluster cluster;
    private final RegisterHistory history = new RegisterHistory();
    private final TopicClient topics;
    private final FaultInjector faults;

    Simulation(long seed, boolean printing) {
        world = new World(seed);
        var trace = new Trace(world, printing);
        trace.install();
        cluster = new Cluster(world, trace, ClusterShape.random(world));
        topics = new TopicClient(cluster);
        faults = new FaultInjector(cluster);
        trace.tell(SimulatedNetwork.CLIENT, "Seed " + seed + ": " + cluster.shape);
    }

    /** Throws an {@link AssertionError} at the first thing that is wrong. */
    World run() {
        try {
            injectFaults();
            calm();
        } catch (World.Interrupted forked) {
            requireLinearizable();
            watchTheFork();
        }
        return world;
    }

    private void injectFaults() {
        List<RegisterClient> clients = List.of(
                new RegisterClient(cluster, history, "a", 0.9),
                new RegisterClient(cluster, history, "b", 0.5),
                new RegisterClient(cluster, history, "c", 0));
        faults.start();
        topics.start();
        clients.forEach(RegisterClient::start);
        world.runFor(FAULT_PHASE_MICROS);
        faults.strikeLastBlows();
        faults.stop();
        topics.stop();
        clients.forEach(RegisterClient::stop);
    }

    private void calm() {
        if (cluster.voterListEdits.isTooGreatAChange()) {
            cluster.voterListEdits.goBack();
        }
        requireProgressFromTheFewest();
        cluster.voterListEdits.finishEdit();
        Machine leader = requireFullRecovery();
        if (leader != null && cluster.voterListEdits.wasEdited()) {
            cluster.voterListEdits.switchOffDroppedVoters();
            leader = requireFullRecovery();
        }
        if (leader != null && cluster.voterListEdits.wasEdited()) {
            world.runFor(1000 * World.MS);
            cluster.voterListEdits.retireOldList();
            requireProgressFromTheFewest();
            leader = requireFullRecovery();
        }
        if (leader == null) {
            // No leader is owed, but one may come, and must then hold everything.
            world.coverage.note(Event.TOO_FEW_SURVIVORS);
            world.runFor(AFTERMATH_MICROS);
        } else {
            topics.verify(leader.committed().image());
        }
        requireLinearizable();
        if (leader != null && world.chance(0.1)) {
            // A write that is still on its way would rightly change the good copy.
            world.runFor(SimulatedNetwork.LONGEST_DELAY_MICROS);
            if (awaitAgreement()) {
                MajorityLoss.strike(cluster, cluster.leader());
            }
        }
        world.runFor(0);
    }

    /** Leaves down as many controllers as can be spared. Their addresses refuse connections, or drop them. */
    private void requireProgressFromTheFewest() {
        List<Machine> present = world.shuffled(
                cluster.controllers.stream().filter(Machine::isSwitchedOn).toList());
        double share = world.pick(List.of(0.5, 1.0, 1.0));
        for (Machine machine : present) {
            if (world.chance(share) && cluster.leaderExpectation.isOwedWithout(machine)) {
                machine.tell("is left down");
                world.coverage.note(Event.LEFT_DOWN);
                machine.switchOff();
                if (world.chance(0.5)) {
                    cluster.machines.forEach(
                            other -> cluster.network.cut(other.id, machine.id, /* rejecting= */ false));
                }
            }
        }
        if (world.chance(0.03)) {
            world.coverage.note(Event.ELECTION_ON_SLOW_DISKS);
            present.forEach(machine -> faults.slowDown(machine, SLOWEST_SYNC_MICROS));
            present.stream().filter(Machine::leads).forEach(Machine::kill);
            present.forEach(Machine::start);
        }
        var client = RegisterClient.patient(cluster, history, "survivors' " + world.micros());
        if (insist("a write on the survivors", whenDone -> client.write(RegisterClient.REGISTERS.get(0), whenDone))
                && present.stream().anyMatch(each -> each.isSwitchedOn() && each.history.wasEverDamaged())) {
            world.coverage.note(Event.DAMAGED_SURVIVOR_SERVED);
        }
        present.forEach(Machine::switchOn);
        faults.stop();
    }

    /** Returns the leader, or null if none is owed. */
    private Machine requireFullRecovery() {
        var client = new RegisterClient(cluster, history, "last " + world.micros(), 0);
        for (String register : RegisterClient.REGISTERS) {
            if (!insist("a read", whenDone -> client.read(register, whenDone))
                    || !insist("a write", whenDone -> client.write(register, whenDone))) {
                return null;
            }
        }
        return insist("a topic's creation through the broker", topics::create) && awaitAgreement()
                ? cluster.leader()
                : null;
    }

    private void requireLinearizable() {
        List<String> violations = history.violations();
        world.require(violations.isEmpty(), () -> "The history is not linearizable: " + violations);
        world.runFor(0);
    }

    /** Lets the two histories meet, while the invariant checker checks that neither overwrites the other. */
    private void watchTheFork() {
        faults.stop();
        topics.stop();
        world.runFor(AFTERMATH_MICROS);
        cluster.invariants.requireHistoriesToStandApart();
        world.runFor(0);
    }

    private boolean insist(String what, Consumer<Consumer<Boolean>> operation) {
        AtomicBoolean over = new AtomicBoolean();
        retry(operation, over);
        boolean served = await(what, over::get);
        over.set(true);
        return served;
    }

    private void retry(Consumer<Consumer<Boolean>> operation, AtomicBoolean over) {
        operation.accept(succeeded -> {
            if (succeeded) {
                over.set(true);
            } else if (!over.get()) {
                world.after(GLANCE_MICROS, () -> retry(operation, over));
            }
        });
    }

    /** Every node is out of repair and shows all that was committed when the wait began. */
    private boolean awaitAgreement() {
        long offset = cluster.invariants.committedOffset();
        long strandedAt = world.micros() + PATIENCE_MICROS / 2;
        return await("agreement", () -> {
            Machine leader = cluster.leader();
            if (leader != null && world.micros() > strandedAt) {
                finishUpgradeOfTheStranded(leader, offset);
            }
            return leader != null
                    && hasReached(leader, offset)
                    && cluster.machines.stream()
                            .allMatch(machine ->
                                    cluster.voterListEdits.leavesOut(machine) || hasReached(machine, offset));
        });
    }

    /**
     * A node that kept its static list after an upgrade has no address for a leader that joined later, and may know only
     * nodes that have none either. It is owed nothing until it gets bootstrap servers, as the manual tells the operator.
     */
    private void finishUpgradeOfTheStranded(Machine leader, long offset) {
        for (Machine machine : cluster.machines) {
            if (cluster.shape.quorum() == ClusterShape.Quorum.UPGRADED
                    && cluster.shape
                            .bootstrapServers(machine.id, machine.voterList)
                            .isEmpty()
                    && !machine.voterList.contains(leader.id)
                    && !hasReached(machine, offset)) {
                machine.tell("is given bootstrap servers");
                machine.voterList = List.of();
                machine.kill();
                machine.start();
            }
        }
    }

    private static boolean hasReached(Machine machine, long offset) {
        Committed committed = machine.committed();
        return committed != null
                && committed.endOffset() >= offset
                && machine.process().status().repair() == null;
    }

    /** Returns false as soon as the survivors do not suffice, since nothing is owed then. */
    private boolean await(String what, BooleanSupplier condition) {
        long deadline = world.micros() + PATIENCE_MICROS * (cluster.isSlow() ? 5 : 1);
        while (!condition.getAsBoolean()) {
            if (!cluster.leaderExpectation.isOwed()) {
                return false;
            }
            boolean overdue = world.micros() >= deadline;
            // Such a copy may yet catch up with a leader, so it is discounted only when the wait has brought none.
            if (overdue
                    && cluster.leader() == null
                    && !cluster.leaderExpectation.isOwedWithoutCopiesFromBeforeAnEdit()) {
                return false;
            }
            world.require(
                    !overdue,
                    () -> "The survivors suffice, and waiting did not bring " + what + ":" + cluster.describe());
            world.runFor(GLANCE_MICROS);
        }
        return true;
    }
}
