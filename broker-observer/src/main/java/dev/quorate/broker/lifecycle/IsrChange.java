package dev.quorate.broker.lifecycle;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AlterPartitionResponseData;

/**
 * A leader's proposal of a new ISR, which holds only if the partition still has these epochs.
 *
 * @param members each with the broker epoch at which the leader found it in sync
 */
public record IsrChange(UUID topicId, int partition, int leaderEpoch, int partitionEpoch, List<Member> members) {
    private static final int FIRST_WITH_BROKER_EPOCHS = 3;

    /** One replica of an ISR. */
    public record Member(int brokerId, long brokerEpoch) {}

    /** The AlterPartition request for changes that are grouped by topic. It also marks each leader as recovered. */
    public static LeaderRequest<AlterPartitionRequestData, AlterPartitionResponseData> request(
            int leaderId, long brokerEpoch, List<IsrChange> changes, long timeoutMs) {
        return new LeaderRequest<>(
                Apis.ALTER_PARTITION,
                version -> body(changes, version).setBrokerId(leaderId).setBrokerEpoch(brokerEpoch),
                AlterPartitionResponseData::errorCode,
                timeoutMs);
    }

    private static AlterPartitionRequestData body(List<IsrChange> changes, short version) {
        var request = new AlterPartitionRequestData();
        AlterPartitionRequestData.TopicData topic = null;
        for (IsrChange change : changes) {
            Uuid topicId = Uuids.toKafka(change.topicId);
            if (topic == null || !topic.topicId().equals(topicId)) {
                topic = new AlterPartitionRequestData.TopicData().setTopicId(topicId);
                request.topics().add(topic);
            }
            topic.partitions().add(change.toWire(version));
        }
        return request;
    }

    private AlterPartitionRequestData.PartitionData toWire(short version) {
        var data = new AlterPartitionRequestData.PartitionData()
                .setPartitionIndex(partition)
                .setLeaderEpoch(leaderEpoch)
                .setPartitionEpoch(partitionEpoch);
        for (Member member : members) {
            if (version >= FIRST_WITH_BROKER_EPOCHS) {
                data.newIsrWithEpochs()
                        .add(new BrokerState().setBrokerId(member.brokerId).setBrokerEpoch(member.brokerEpoch));
            } else {
                data.newIsr().add(member.brokerId);
            }
        }
        return data;
    }
}
