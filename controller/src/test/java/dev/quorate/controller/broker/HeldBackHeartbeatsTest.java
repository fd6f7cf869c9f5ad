package dev.quorate.controller.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.raft.LogPosition;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HeldBackHeartbeatsTest {
    private static final long LAST_KEPT = 499;
    private static final LogPosition START = new LogPosition(RecoveryHistory.LOWEST_START, 200_000);

    private final ClusterFixture cluster = new ClusterFixture().withBrokers(1, 2, 3);

    @BeforeEach
    void recover() {
        var kept = new LogSpan(LogPosition.ZERO, new LogPosition(LAST_KEPT + 1, 5));
        cluster.controller().append(new RecoveryHistory(START, List.of(kept), Set.of(3), true).records());
    }

    private BrokerHeartbeatRequestData beat(int id, long offset) {
        return cluster.beat(id).setCurrentMetadataOffset(offset);
    }

    @Test
    void aBrokerThatIsAheadIsFencedUntilItHasReadTheNewLog() {
        assertThat(cluster.send(beat(1, LAST_KEPT)).isFenced()).isFalse();

        for (long offset : List.of(LAST_KEPT + 1, LAST_KEPT + 1, LAST_KEPT)) {
            assertThat(cluster.send(beat(1, offset)).isFenced()).isTrue();
            assertThat(cluster.broker(1).fenced()).isTrue();
        }
        assertThat(cluster.send(beat(1, START.endOffset() - 1)).isFenced()).isFalse();
    }

    @Test
    void aBrokerThatMustRestartIsFencedAndMayStopAtOnce() {
        cluster.withTopic("t", 3, 1);
        assertThat(cluster.send(beat(3, LAST_KEPT).setWantShutDown(true)).shouldShutDown())
                .isTrue();
        assertThat(cluster.broker(3).fenced()).isTrue();
    }
}
