package dev.quorate.simulation;

import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.simulation.Coverage.Event;
import dev.quorate.simulation.SimulatedListener.Firewall;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;

/**
 * One seed about the failures of brokers: several of them, with the default session, go through a few episodes. The
 * {@link FencingCheck} forbids wrong fencings throughout, and an episode of plain deaths demands quick ones.
 */
final class BrokerScenario {
    private static final int EPISODES = 5;
    private static final long GLANCE_MS = 20;
    private static final long PATIENCE_MS = 30_000;

    /** Long enough that the leader has heard from every broker since the last fault. */
    private static final long CALM_MS = 2500;

    private static final long FOR_A_DEATH_MS = 200;
    private static final long FOR_A_DEATH_WITH_THE_LEADER_MS = 1800;
    private static final long FOR_A_VANISHED_HOST_MS = 3000;
    private static final long FOR_A_RETURN_MS = 1500;

    private final World world;
    private final Cluster cluster;
    private final FencingCheck check;
    private final BrokerFaults faults;

    BrokerScenario(long seed, boolean printing) {
        world = new World(seed);
        var trace = new Trace(world, printing);
        trace.install();
        cluster = new Cluster(world, trace, ClusterShape.withSeveralBrokers(world));
        check = new FencingCheck(cluster);
        faults = new BrokerFaults(cluster, check);
        trace.tell(SimulatedNetwork.CLIENT, "Seed " + seed + ": " + cluster.shape);
    }

    /** Throws an {@link AssertionError} at the first thing that is wrong. */
    World run() {
        for (Machine broker : cluster.brokers) {
            broker.listener.hasProxy = world.chance(0.1);
        }
        cluster.machines.forEach(Machine::start);
        awaitAllUnfenced();
        createTopic();
        world.runFor(CALM_MS * World.MS);
        for (int episode = 0; episode < EPISODES; episode++) {
            for (Machine broker : cluster.brokers) {
                check.of(broker).beginEpisode();
                if (world.chance(0.5)) {
                    faults.lowerFirewall(broker);
                }
            }
            if (world.chance(0.4)) {
                killSome();
            } else {
                harassOne();
            }
        }
        return world;
    }

    /** With two replicas, so that two deaths can leave a partition with none in sync. */
    private void createTopic() {
        var request = new CreateTopicsRequestData().setTimeoutMs(1000);
        request.topics()
                .add(new CreatableTopic().setName("t").setNumPartitions(6).setReplicationFactor((short) 2));
        SimulatedConnection.ofClient(cluster, cluster.leader().id)
                .send(Apis.CREATE_TOPICS, version -> request, 1000, outcome -> {});
        require("the topic", PATIENCE_MS, () -> check.image().topics().count() > 0);
    }

    /** Up to three faults overlap, and sometimes the broker dies among them. */
    private void harassOne() {
        Machine broker = world.pick(cluster.brokers);
        int fencingsBefore = check.of(broker).fencingsAlive;
        for (int count = world.pick(List.of(1, 2, 2, 3)); count > 0; count--) {
            faults.later(world.anyScaleUpTo(2000 * World.MS) / World.MS, () -> faults.harass(broker));
        }
        if (world.chance(0.1)) {
            faults.later(world.random.nextLong(2000), () -> {
                faults.kill(broker);
                faults.later(world.anyScaleUpTo(2000 * World.MS) / World.MS, broker::start);
            });
        }
        settle();
        if (!check.of(broker).died && check.of(broker).fencingsAlive == fencingsBefore) {
            world.coverage.note(Event.LIVING_BROKER_SPARED);
        }
    }

    /** The quorum is healthy, so brokers that the controllers can watch must be fenced soon. */
    private void killSome() {
        boolean hostsVanish = world.chance(0.3);
        // The silence of more than half of the brokers is no evidence.
        int most = hostsVanish ? cluster.brokers.size() / 2 : cluster.brokers.size();
        List<Machine> victims =
                world.shuffled(cluster.brokers).subList(0, Math.min(most, world.pick(List.of(1, 2, 2, 3))));
        boolean watched = victims.stream().allMatch(victim -> isWatched(victim, hostsVanish));
        Machine leader = cluster.leader();
        boolean withLeader = !hostsVanish && cluster.shape.voters() >= 3 && world.chance(0.3);
        victims.forEach(hostsVanish ? faults::vanish : faults::kill);
        if (withLeader) {
            faults.kill(leader);
        }
        if (watched) {
            requireFenced(
                    victims,
                    hostsVanish
                            ? FOR_A_VANISHED_HOST_MS
                            : withLeader ? FOR_A_DEATH_WITH_THE_LEADER_MS : FOR_A_DEATH_MS);
            noteCoverage(victims, withLeader);
        }
        leader.start();
        Machine first = victims.get(0);
        faults.bringBack(first);
        if (watched) {
            require("the return of broker " + first.id, FOR_A_RETURN_MS, () -> isUnfenced(first));
            world.coverage.note(Event.BACK_AT_ONCE);
        }
        for (Machine victim : victims.subList(1, victims.size())) {
            faults.later(world.pick(List.of(0, 1000, 10_000)), () -> faults.bringBack(victim));
        }
        settle();
    }

    private boolean isWatched(Machine broker, boolean hostVanishes) {
        return broker.listener.firewall == Firewall.NONE
                && (hostVanishes || !broker.listener.hasProxy)
                && check.of(broker).fencingsAlive < 2
                && check.of(broker).watchedFromMicros <= world.micros();
    }

    private void requireFenced(List<Machine> victims, long withinMs) {
        victims.forEach(victim -> check.diedTogether.add(victim.id));
        require(
                "the fencing of " + check.diedTogether,
                withinMs,
                () -> victims.stream()
                        .noneMatch(victim -> check.image().brokers().isActive(victim.id)));
        check.diedTogether.clear();
    }

    private void noteCoverage(List<Machine> victims, boolean withLeader) {
        var causes = cluster.leader().process().node().meters().fencings();
        if (causes.containsKey(FenceCause.PROCESS_DIED)) {
            world.coverage.note(Event.FENCED_AS_DEAD);
        }
        if (causes.containsKey(FenceCause.UNREACHABLE)) {
            world.coverage.note(Event.FENCED_AS_UNREACHABLE);
        }
        if (victims.size() > 1) {
            world.coverage.note(Event.FENCED_TOGETHER);
        }
        if (withLeader) {
            world.coverage.note(Event.FENCED_BY_NEW_LEADER);
        }
    }

    private void settle() {
        require("the end of the faults", PATIENCE_MS, faults::areOver);
        // A broker may still be waiting for an answer that was lost, or be about to be fenced.
        do {
            awaitAllUnfenced();
            world.runFor(CALM_MS * World.MS);
        } while (!isWhole());
    }

    private void awaitAllUnfenced() {
        require("a leader and every broker", PATIENCE_MS, this::isWhole);
    }

    private boolean isWhole() {
        Machine leader = cluster.leader();
        return leader != null
                && cluster.brokers.stream().allMatch(this::isUnfenced)
                && cluster.machines.stream()
                        .allMatch(machine -> machine.isUp()
                                && machine.process()
                                        .status()
                                        .leadership()
                                        .equals(leader.process().status().leadership()));
    }

    /** Whether the process that runs there now is. */
    private boolean isUnfenced(Machine broker) {
        RegisterBrokerRecord registration = check.image().brokers().get(broker.id);
        return broker.isUp()
                && registration != null
                && !registration.fenced()
                && check.of(broker).isHeard();
    }

    private void require(String what, long withinMs, BooleanSupplier condition) {
        long deadline = world.micros() + withinMs * World.MS;
        while (!condition.getAsBoolean()) {
            world.require(
                    world.micros() < deadline, () -> withinMs + " ms did not bring " + what + ":" + cluster.describe());
            world.runFor(GLANCE_MS * World.MS);
        }
    }
}
