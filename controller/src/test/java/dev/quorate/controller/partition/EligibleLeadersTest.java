package dev.quorate.controller.partition;

import static dev.quorate.image.record.PartitionRecord.NO_LEADER;
import static dev.quorate.image.record.PartitionRecord.RECOVERED;
import static dev.quorate.image.record.PartitionRecord.RECOVERING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.junit.jupiter.api.Test;

class EligibleLeadersTest {
    private final ClusterFixture cluster = new ClusterFixture()
            .withElr()
            .withBrokers(1, 2, 3)
            .withTopic("t", 1, 2, 3)
            .withConfig("t", "min.insync.replicas", "2");

    @Test
    void onlyReplicasThatLeaveATooSmallIsrStayEligible() {
        cluster.fence(3, 2, 1);

        assertThat(partition().isr()).isEmpty();
        assertThat(partition().eligibleLeaderReplicas()).containsExactlyInAnyOrder(1, 2);
        assertThat(partition().lastKnownElr()).containsExactly(1);
        cluster.unfence(3);
        assertThat(partition().leader()).isEqualTo(NO_LEADER);

        cluster.unfence(2);
        assertThat(partition().leader()).isEqualTo(2);
        assertThat(partition().leaderRecoveryState()).isEqualTo(RECOVERED);
        assertThat(partition().eligibleLeaderReplicas()).containsExactly(1);
        assertThat(partition().lastKnownElr()).isEmpty();

        cluster.alterIsr("t", 2, 3);
        assertThat(partition().eligibleLeaderReplicas()).isEmpty();
    }

    @Test
    void aCleanRestartKeepsABrokerEligible() {
        cluster.fence(3, 2, 1);

        cluster.start(
                cluster.registration(2).setPreviousBrokerEpoch(cluster.broker(2).brokerEpoch()));

        assertThat(partition().leader()).isEqualTo(2);
    }

    @Test
    void afterCrashesTheLastLeaderLeadsOnlyWhenNoReplicaIsKnownToBeComplete() {
        cluster.fence(3, 2, 1);
        cluster.silenceAllBut();

        cluster.start(cluster.registration(1));
        assertThat(partition().eligibleLeaderReplicas()).containsExactly(2);
        assertThat(partition().leader()).isEqualTo(NO_LEADER);

        cluster.start(cluster.registration(2));
        assertThat(partition().leader()).isEqualTo(1);
        assertThat(partition().leaderRecoveryState()).isEqualTo(RECOVERING);
    }

    @Test
    void unregisteringAnEligibleBrokerEndsTheWaitWhereUncleanLeadersAreAllowed() {
        cluster.fence(3, 2, 1);
        cluster.unfence(3);
        cluster.withConfig("t", "unclean.leader.election.enable", "true");

        cluster.controller().call(Apis.UNREGISTER_BROKER, new UnregisterBrokerRequestData().setBrokerId(1));

        assertThat(partition().leader()).isEqualTo(3);
    }

    @Test
    void onceTheFeatureIsOffACrashedBrokerStillLeadsAgain() {
        cluster.fence(3, 2, 1);
        cluster.silenceAllBut();
        cluster.controller().append(List.of(new FeatureLevelRecord("eligible.leader.replicas.version", (short) 0)));

        cluster.start(cluster.registration(1));

        assertThat(partition().leader()).isEqualTo(1);
    }

    @Test
    void aRemovedReplicaIsNotEligible() {
        cluster.send(ClusterFixture.move("t", List.of(1)));

        assertThat(partition().replicas()).containsExactly(1);
        assertThat(partition().eligibleLeaderReplicas()).isEmpty();
    }

    private PartitionRecord partition() {
        return cluster.partition("t");
    }
}
