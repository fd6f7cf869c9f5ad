package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterWatch;
import dev.quorate.harness.Kind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A restarted broker gets its leaderships back. */
@Tag("long")
class PreferredLeadersIT {
    private static final String TOPIC = "orders";

    /** The test's patience is far below Kafka's 300 s. */
    @Test
    void leadershipsAreHandedBackSoonByDefault() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(2, Kind.QUORATE)
                .start()) {
            restartABroker(cluster).awaitPreferredLeaders(TOPIC, Await.PATIENCE);
        }
    }

    @Test
    void aConfiguredIntervalIsObeyed() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(2, Kind.QUORATE)
                .set("leader.imbalance.check.interval.seconds", 3600)
                .start()) {
            ClusterWatch watch = restartABroker(cluster);

            Await.pause(Fencings.LONG_ENOUGH.multipliedBy(2));

            assertThat(watch.partitions()).allMatch(partition -> partition.leader() == 102);
        }
    }

    private static ClusterWatch restartABroker(Cluster cluster) {
        cluster.client().createTopic(TOPIC, 200, 2);
        ClusterWatch watch = cluster.watch();
        cluster.node(101).stop();
        assertThat(watch.partitions()).hasSize(200).allMatch(partition -> partition.leader() == 102);
        watch.relaunch(cluster.node(101));
        watch.awaitFullIsrs(TOPIC);
        return watch;
    }
}
