package dev.quorate.controller.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UncleanElectionHoldsTest {
    private static final int SESSION_MS = ClusterFixture.SESSION_MS;

    private final ClusterFixture cluster = new ClusterFixture(
                    MetadataVersion.LATEST,
                    Map.of("unclean.leader.election.enable", "true", "unclean.leader.election.interval.ms", "100000"))
            .withBrokers(1, 2, 3)
            .withTopic("t", 1, 2, 3);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUncleanElectionComesWhenTheSessionWouldHaveEnded(boolean withElr) {
        if (withElr) {
            cluster.withElr();
        }
        cluster.alterIsr("t", 1);
        cluster.runFor(2000, 2, 3);
        cluster.fenceEarly(1);
        cluster.fence(3);
        cluster.unfence(3);
        assertLeaderlessFor(SESSION_MS - 2000, 2, 3);
    }

    @Test
    void thePeriodicElectionWaitsToo() {
        cluster.alterIsr("t", 1);
        cluster.runFor(99_000, 1, 2, 3);
        cluster.fenceEarly(1);
        assertLeaderlessFor(SESSION_MS, 2, 3);
    }

    @Test
    void aNewLeaderWaitsAWholeSession() {
        cluster.alterIsr("t", 1);
        cluster.fenceEarly(1);
        cluster.runFor(3000, 2, 3);
        cluster.controller().takeOver();
        assertLeaderlessFor(SESSION_MS, 2, 3);
    }

    @Test
    void aFollowerThatWasFencedEarlyIsWaitedForAsWell() {
        cluster.alterIsr("t", 1, 3);
        cluster.fenceEarly(3);
        cluster.fence(1);
        assertLeaderlessFor(SESSION_MS, 2);
    }

    @Test
    void aQuickRestartGetsItsPartitionBack() {
        cluster.withElr().alterIsr("t", 1);
        cluster.fenceEarly(1);
        cluster.register(cluster.registration(1));
        cluster.runFor(3000, 2, 3);
        cluster.unfence(1);
        assertThat(cluster.partition("t").leader()).isEqualTo(1);
    }

    @Test
    void unregisteringTheBrokerEndsTheWait() {
        cluster.alterIsr("t", 1, 3);
        cluster.fenceEarly(3);
        cluster.fence(1);
        cluster.controller().call(Apis.UNREGISTER_BROKER, new UnregisterBrokerRequestData().setBrokerId(3));
        assertLeaderlessFor(0, 2);
    }

    @Test
    void aReassignmentIsNotCancelledUncleanlyMeanwhile() {
        cluster.withElr().withBrokers(4).alterIsr("t", 1);
        cluster.send(ClusterFixture.move("t", List.of(1, 2, 4)));
        cluster.fenceEarly(1);
        assertThat(cluster.send(ClusterFixture.move("t", null))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertLeaderlessFor(SESSION_MS, 2, 3, 4);
    }

    private void assertLeaderlessFor(long ms, int... live) {
        cluster.runFor(ms, live);
        assertThat(cluster.partition("t").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        cluster.runFor(300, live);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
        assertThat(cluster.partition("t").leaderRecoveryState()).isEqualTo(PartitionRecord.RECOVERING);
    }
}
