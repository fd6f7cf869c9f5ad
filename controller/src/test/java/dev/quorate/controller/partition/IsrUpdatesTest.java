package dev.quorate.controller.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.PartitionData;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class IsrUpdatesTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3, 4).withTopic("t", 1, 2, 3);

    @Test
    void aChangeRaisesThePartitionEpochAndARepeatWritesNothing() {
        var reply = cluster.controller().call(Apis.ALTER_PARTITION, cluster.isrUpdate("t", 3, 1));

        assertThat(reply.topics().get(0).partitions())
                .containsExactly(new AlterPartitionResponseData.PartitionData()
                        .setLeaderId(1)
                        .setIsr(List.of(3, 1))
                        .setPartitionEpoch(1));
        assertThat(cluster.alterIsr("t", 3, 1)).isEqualTo(Errors.NONE);
        assertThat(cluster.partition("t").partitionEpoch()).isEqualTo(1);
    }

    @Test
    void version2NamesNoBrokerEpochs() {
        var request = cluster.isrUpdate("t");
        update(request).setNewIsr(List.of(1, 2));

        cluster.controller().call(Apis.ALTER_PARTITION, request, 2);

        assertThat(cluster.partition("t").isr()).containsExactly(1, 2);
    }

    @Test
    void oldMetadataVersionsStartALeaderEpochWhenTheIsrShrinks() {
        var old = new ClusterFixture(MetadataVersion.V3_5_IV2, Map.of())
                .withBrokers(1, 2)
                .withTopic("t", 1, 2);

        var reply = old.controller().call(Apis.ALTER_PARTITION, old.isrUpdate("t", 1));
        old.alterIsr("t", 1, 2);

        assertThat(reply.topics().get(0).partitions().get(0).leaderEpoch()).isEqualTo(1);
        assertThat(old.partition("t").leaderEpoch()).isEqualTo(1);
    }

    @Test
    void eachFlawHasItsErrorAndChangesNothing() {
        cluster.alterIsr("t", 1, 2, 3);
        cluster.alterIsr("t", 1, 3, 2);
        PartitionRecord before = cluster.partition("t");

        assertRefused(r -> r.setBrokerEpoch(0), Errors.STALE_BROKER_EPOCH);
        assertRefused(r -> r.topics().get(0).setTopicId(new Uuid(7, 7)), Errors.UNKNOWN_TOPIC_ID);
        assertRefused(r -> update(r).setPartitionIndex(1), Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(r -> update(r).setPartitionIndex(-1), Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertRefused(r -> update(r).setLeaderEpoch(1), Errors.NOT_CONTROLLER);
        assertRefused(r -> update(r).setPartitionEpoch(2), Errors.NOT_CONTROLLER);
        assertRefused(r -> update(r).setLeaderEpoch(-1), Errors.FENCED_LEADER_EPOCH);
        assertRefused(r -> r.setBrokerId(2).setBrokerEpoch(cluster.broker(2).brokerEpoch()), Errors.INVALID_REQUEST);
        assertRefused(r -> update(r).setPartitionEpoch(0), Errors.INVALID_UPDATE_VERSION);
        assertRefused(r -> update(r).setLeaderRecoveryState(PartitionRecord.RECOVERING), Errors.INVALID_REQUEST);
        assertRefused(r -> update(r).setLeaderRecoveryState((byte) 7), Errors.INVALID_REQUEST);
        assertRefused(r -> update(r).newIsrWithEpochs().get(1).setBrokerEpoch(0), Errors.INELIGIBLE_REPLICA);
        assertThat(cluster.alterIsr("t", 2, 3)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(cluster.alterIsr("t", 1, 4)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(cluster.alterIsr("t", 1, 1)).isEqualTo(Errors.INVALID_REQUEST);

        assertThat(cluster.partition("t")).isEqualTo(before);
    }

    @Test
    void fencedAndStoppingBrokersStayOutOfTheIsr() {
        cluster.withTopic("ledBy3", 3, 4).fence(2);
        cluster.send(cluster.beat(3).setWantShutDown(true));
        assertThat(cluster.broker(3).fenced()).isFalse();

        assertThat(cluster.alterIsr("t", 1, 2)).isEqualTo(Errors.INELIGIBLE_REPLICA);
        assertThat(cluster.alterIsr("t", 1, 3)).isEqualTo(Errors.INELIGIBLE_REPLICA);
    }

    @Test
    void aPartitionNamedTwiceIsCheckedAgainstItsFirstChange() {
        var request = cluster.isrUpdate("t", 1, 2);
        request.topics().get(0).partitions().add(update(cluster.isrUpdate("t", 1, 3)));

        var reply = cluster.controller().call(Apis.ALTER_PARTITION, request);

        assertThat(reply.topics().get(0).partitions())
                .extracting(result -> Errors.forCode(result.errorCode()))
                .containsExactly(Errors.NONE, Errors.INVALID_UPDATE_VERSION);
        assertThat(cluster.partition("t").isr()).containsExactly(1, 2);
    }

    private static PartitionData update(AlterPartitionRequestData request) {
        return request.topics().get(0).partitions().get(0);
    }

    private void assertRefused(Consumer<AlterPartitionRequestData> flaw, Errors expected) {
        var request = cluster.isrUpdate("t", 1, 2);
        flaw.accept(request);
        assertThat(cluster.send(request)).isEqualTo(expected);
    }
}
