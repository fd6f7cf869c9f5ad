package dev.quorate.system.fencing;

import static dev.quorate.harness.SteadyProducer.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.SteadyProducer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Stock brokers are killed, stopped and paused under a producer with {@code acks=all}. The system properties
 * {@code faults.count} and {@code faults.seed} choose the faults.
 */
@Tag("long")
class BrokerFaultsIT {
    private enum Fault {
        KILL_UNTIL_FENCED,
        KILL_AND_LAUNCH_AT_ONCE,
        KILL_WITH_THE_CONTROLLER,
        STOP,
        SHORT_PAUSE,
        PAUSE_UNTIL_FENCED
    }

    private final long seed = Long.getLong("faults.seed", 1);
    private final Random random = new Random(seed);
    private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);

    @Test
    void noAcknowledgedMessageIsLostOrRepeated() {
        try (Cluster cluster = Cluster.builder()
                        .controllers(3, Kind.QUORATE)
                        .brokers(3, Kind.KAFKA)
                        // These shorten the waits for a paused broker's fencing and for a new one's unfencing.
                        .set("broker.session.timeout.ms", 3000)
                        .set("broker.heartbeat.interval.ms", 250)
                        .start();
                var producer = new SteadyProducer(cluster)) {
            var fencings = new Fencings(cluster);
            for (Fault fault : schedule(Integer.getInteger("faults.count", 12))) {
                fencings.watch.awaitFullIsrs(TOPIC);
                producer.awaitProgress();
                inflict(fault, cluster, fencings);
                counts.merge(fault, 1, Integer::sum);
            }
            fencings.watch.awaitFullIsrs(TOPIC);
            producer.awaitProgress();

            long messages = producer.verify();

            long early = cluster.brokers().stream()
                    .flatMap(broker -> fencings.of(broker.id()).stream())
                    .filter(line -> line.contains(Fencings.DIED))
                    .count();
            assertThat(early).as("early fencings").isPositive();
            System.out.printf(
                    "Seed %d: %d messages, each once and in order; %d early fencings; faults %s%n",
                    seed, messages, early, counts);
        }
    }

    /** Equally many of each kind, in a random order. */
    private List<Fault> schedule(int count) {
        var faults = new ArrayList<Fault>();
        for (int i = 0; i < count; i++) {
            faults.add(Fault.values()[i % Fault.values().length]);
        }
        Collections.shuffle(faults, random);
        return faults;
    }

    /** The victim leads a partition. Afterwards it runs again. */
    private void inflict(Fault fault, Cluster cluster, Fencings fencings) {
        List<ClusterNode> leaders = fencings.watch.partitions().stream()
                .filter(partition -> partition.leader() >= 0)
                .map(partition -> cluster.node(partition.leader()))
                .toList();
        ClusterNode victim = leaders.get(random.nextInt(leaders.size()));
        switch (fault) {
            case KILL_UNTIL_FENCED -> {
                victim.kill();
                fencings.watch.awaitFenced(victim.id());
            }
            case KILL_AND_LAUNCH_AT_ONCE -> victim.kill();
            case KILL_WITH_THE_CONTROLLER -> {
                ClusterNode controller = cluster.awaitLeader();
                controller.kill();
                victim.kill();
                controller.start();
            }
            case STOP -> victim.stop();
            case SHORT_PAUSE -> {
                victim.pause();
                Await.pause(Duration.ofMillis(100 + random.nextInt(1400)));
                victim.resume();
            }
            case PAUSE_UNTIL_FENCED -> {
                // It wakes up as a leader that has been replaced, with requests waiting in its sockets.
                victim.pause();
                fencings.watch.awaitFenced(victim.id());
                victim.resume();
            }
        }
        if (!victim.isRunning()) {
            fencings.watch.relaunch(victim);
        }
    }
}
