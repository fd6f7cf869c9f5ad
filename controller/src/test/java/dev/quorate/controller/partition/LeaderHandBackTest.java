package dev.quorate.controller.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LeaderHandBackTest {
    @Test
    void leadersGoBackOnceTheBrokerHasBeenInEveryIsrForAWhile() {
        ClusterFixture cluster = afterARestart(Map.of());
        cluster.runFor(20_000, 1, 2);
        cluster.alterIsr("late", 2, 1);
        assertGoesBackAfter(cluster, LeaderHandBack.IN_SYNC_FOR_MS);
        assertThat(cluster.partition("late").leader()).isEqualTo(1);
    }

    @Test
    void aReplicaThatNeverCatchesUpDelaysTheOthersForAMinute() {
        ClusterFixture cluster = afterARestart(Map.of());
        assertGoesBackAfter(cluster, LeaderHandBack.LONGEST_WAIT_MS);
        assertThat(cluster.partition("late").leader()).isEqualTo(2);
    }

    @Test
    void aBrokerThatFailsAgainWaitsAgain() {
        ClusterFixture cluster = afterARestart(Map.of());
        cluster.runFor(LeaderHandBack.LONGEST_WAIT_MS - 2000, 1, 2);
        cluster.fence(1);
        cluster.runFor(1000, 2);
        cluster.unfence(1);
        cluster.alterIsr("t", 2, 1);
        cluster.alterIsr("late", 2, 1);
        assertGoesBackAfter(cluster, LeaderHandBack.IN_SYNC_FOR_MS);
    }

    @Test
    void aConfiguredIntervalIsObeyed() {
        ClusterFixture cluster = afterARestart(Map.of("leader.imbalance.check.interval.seconds", "90"));
        cluster.alterIsr("late", 2, 1);
        assertGoesBackAfter(cluster, 90_000);
    }

    @Test
    void nothingGoesBackWhileRebalancingIsOff() {
        ClusterFixture cluster = afterARestart(Map.of("auto.leader.rebalance.enable", "false"));
        cluster.runFor(400_000, 1, 2);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
    }

    /** Broker 1 is back in the ISR of one of its two partitions. */
    private static ClusterFixture afterARestart(Map<String, String> settings) {
        var cluster = new ClusterFixture(MetadataVersion.LATEST, settings)
                .withBrokers(1, 2)
                .withTopic("t", 1, 2)
                .withTopic("late", 1, 2);
        cluster.fence(1);
        cluster.unfence(1);
        cluster.alterIsr("t", 2, 1);
        return cluster;
    }

    private static void assertGoesBackAfter(ClusterFixture cluster, long ms) {
        cluster.runFor(ms - LeaderHandBack.PERIOD_MS, 1, 2);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        cluster.runFor(3 * LeaderHandBack.PERIOD_MS, 1, 2);
        assertThat(cluster.partition("t").leader()).isEqualTo(1);
    }
}
