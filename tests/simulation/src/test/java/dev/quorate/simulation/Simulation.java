package dev.quorate.simulation;

import dev.quorate.node.replica.Committed;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One seed: a first start, some seconds of faults under load, and a calm in which the cluster must recover in full. */
final class Simulation {
    private static final long STORM_MICROS = 6000 * World.MS;
    private static final long PATIENCE_MICROS = 60_000 * World.MS;
    private static final long GLANCE_MICROS = 50 * World.MS;

    private final World world;
    private final Cluster cluster;
    private final RegisterHistory history = new RegisterHistory();

    Simulation(long seed, boolean printing) {
        world = new World(seed);
        var trace = new Trace(world, printing);
        trace.install();
        cluster = new Cluster(world, trace);
        trace.tell(Wires.CLIENT, "Seed " + seed + ": " + cluster.shape);
    }

    /** Throws an {@link AssertionError} at the first thing that is wrong. */
    World run() {
        for (Machine machine : cluster.machines) {
            world.after(world.anyScaleUpTo(200 * World.MS), machine::start);
        }
        var topics = new TopicClient(cluster);
        List<RegisterClient> clients = List.of(
                new RegisterClient(cluster, history, "a", 0.9),
                new RegisterClient(cluster, history, "b", 0.5),
                new RegisterClient(cluster, history, "c", 0));
        var nemesis = new Nemesis(cluster);
        topics.start();
        clients.forEach(RegisterClient::start);
        nemesis.start();
        world.runFor(STORM_MICROS);

        nemesis.stop();
        topics.stop();
        clients.forEach(RegisterClient::stop);
        requireProgress(topics);
        Machine leader = awaitAgreement();
        topics.verify(leader.committed().image());
        List<String> violations = history.violations();
        world.require(violations.isEmpty(), () -> "The history is not linearizable: " + violations);

        if (cluster.shape.spareDisks() > 0 && !leader.isRotten() && world.chance(0.1)) {
            // A write that is still on its way would rightly change the good copy.
            world.runFor(Wires.LONGEST_DELAY_MICROS);
            Machine survivor = awaitAgreement();
            if (!survivor.isRotten()) {
                Disaster.strike(cluster, survivor);
            }
        }
        world.runFor(0);
        return world;
    }

    private void requireProgress(TopicClient topics) {
        var client = new RegisterClient(cluster, history, "last", 0);
        for (String register : RegisterClient.REGISTERS) {
            insist("a read", whenDone -> client.read(register, whenDone));
            insist("a write", whenDone -> client.write(register, whenDone));
        }
        insist("a topic's creation through the broker", topics::create);
    }

    private void insist(String what, Consumer<Consumer<Boolean>> operation) {
        AtomicBoolean served = new AtomicBoolean();
        retry(operation, served);
        await(what, served::get);
    }

    private void retry(Consumer<Consumer<Boolean>> operation, AtomicBoolean served) {
        operation.accept(succeeded -> {
            served.set(succeeded);
            if (!succeeded) {
                world.after(GLANCE_MICROS, () -> retry(operation, served));
            }
        });
    }

    /** Every node is out of repair and shows all that was committed when the wait began. */
    private Machine awaitAgreement() {
        long offset = cluster.referee.committedOffset();
        await("agreement", () -> {
            Machine leader = cluster.leader();
            return leader != null && cluster.machines.stream().allMatch(machine -> hasReached(machine, offset));
        });
        return cluster.leader();
    }

    private static boolean hasReached(Machine machine, long offset) {
        Committed committed = machine.committed();
        return committed != null
                && committed.endOffset() >= offset
                && machine.process().status().repair() == null;
    }

    private void await(String what, BooleanSupplier condition) {
        long deadline = world.micros() + PATIENCE_MICROS;
        while (!condition.getAsBoolean()) {
            world.require(
                    world.micros() < deadline,
                    () -> "A minute without faults did not bring " + what + ":" + cluster.describe());
            world.runFor(GLANCE_MICROS);
        }
    }
}
