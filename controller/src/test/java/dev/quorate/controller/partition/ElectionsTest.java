package dev.quorate.controller.partition;

import static dev.quorate.image.record.PartitionRecord.NO_LEADER;
import static dev.quorate.image.record.PartitionRecord.RECOVERED;
import static dev.quorate.image.record.PartitionRecord.RECOVERING;
import static org.apache.kafka.common.ElectionType.PREFERRED;
import static org.apache.kafka.common.ElectionType.UNCLEAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ElectionsTest {
    private static final Map<String, String> EVERY_SECOND =
            Map.of("leader.imbalance.check.interval.seconds", "1", "unclean.leader.election.interval.ms", "1000");

    private final ClusterFixture cluster = new ClusterFixture(MetadataVersion.LATEST, EVERY_SECOND)
            .withBrokers(1, 2)
            .withTopic("t", 1, 2);

    @Test
    void thePreferredLeaderReturnsOnlyOnceItIsInSync() {
        assertThat(elect(PREFERRED, 0, 1))
                .containsExactly(Errors.ELECTION_NOT_NEEDED, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        cluster.fence(1);
        cluster.unfence(1);
        assertThat(elect(PREFERRED, 0)).containsExactly(Errors.PREFERRED_LEADER_NOT_AVAILABLE);

        cluster.alterIsr("t", 2, 1);

        assertThat(elect(PREFERRED, 0, 0)).containsExactly(Errors.NONE, Errors.ELECTION_NOT_NEEDED);
        assertThat(cluster.partition("t").leader()).isEqualTo(1);
        assertThat(cluster.partition("t").leaderEpoch()).isEqualTo(2);
    }

    @Test
    void anUncleanLeaderRecoversAlone() {
        assertThat(elect(UNCLEAN, 0)).containsExactly(Errors.ELECTION_NOT_NEEDED);
        cluster.fence(2, 1);
        assertThat(elect(UNCLEAN, 0)).containsExactly(Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE);
        cluster.unfence(2);

        assertThat(elect(UNCLEAN, 0)).containsExactly(Errors.NONE);

        assertThat(cluster.partition("t").isr()).containsExactly(2);
        assertThat(cluster.partition("t").leaderRecoveryState()).isEqualTo(RECOVERING);
        cluster.alterIsr("t", 2);
        assertThat(cluster.partition("t").leaderRecoveryState()).isEqualTo(RECOVERED);
    }

    @Test
    void anUncleanElectionReplacesALeaderThatNeverRegistered() {
        var imported = PartitionRecord.created(cluster.topic("t").id(), 0, new int[] {9, 2}, new int[] {9}, List.of());
        cluster.controller().append(List.of(imported));

        assertThat(elect(UNCLEAN, 0)).containsExactly(Errors.NONE);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);
    }

    @Test
    void anElectionForAllPartitionsReportsThoseThatNeededIt() {
        cluster.withTopic("balanced", 2, 1).fence(1);

        var reply =
                cluster.controller().call(Apis.ELECT_LEADERS, new ElectLeadersRequestData().setTopicPartitions(null));

        assertThat(reply.replicaElectionResults())
                .filteredOn(results -> !results.partitionResult().isEmpty())
                .extracting(results -> results.topic())
                .containsExactly("t");
    }

    @Test
    void leadershipReturnsByItselfUnlessThatIsTurnedOff() {
        var manual = new ClusterFixture(
                        MetadataVersion.LATEST,
                        Map.of("leader.imbalance.check.interval.seconds", "1", "auto.leader.rebalance.enable", "false"))
                .withBrokers(1, 2)
                .withTopic("t", 1, 2);
        for (ClusterFixture each : List.of(cluster, manual)) {
            each.fence(1);
            each.unfence(1);
            each.alterIsr("t", 2, 1);
            each.controller().runFor(1000);
        }

        assertThat(cluster.partition("t").leader()).isEqualTo(1);
        assertThat(manual.partition("t").leader()).isEqualTo(2);
    }

    @Test
    void uncleanElectionsHappenByThemselvesOnlyWhereAllowed() {
        cluster.fence(2, 1);
        cluster.unfence(2);
        cluster.controller().runFor(1000);
        assertThat(cluster.partition("t").leader()).isEqualTo(NO_LEADER);

        cluster.withConfig("t", "unclean.leader.election.enable", "true")
                .controller()
                .runFor(1000);
        assertThat(cluster.partition("t").leader()).isEqualTo(2);

        cluster.unfence(1);
        cluster.fence(2);
        assertThat(cluster.partition("t").leader()).isEqualTo(1);
    }

    private List<Errors> elect(ElectionType type, Integer... partitions) {
        var request = new ElectLeadersRequestData().setElectionType(type.value);
        request.topicPartitions()
                .add(new ElectLeadersRequestData.TopicPartitions().setTopic("t").setPartitions(List.of(partitions)));
        return cluster
                .controller()
                .call(Apis.ELECT_LEADERS, request)
                .replicaElectionResults()
                .get(0)
                .partitionResult()
                .stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }
}
