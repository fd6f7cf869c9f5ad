package dev.quorate.controller.partition;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Topic;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsResponseData;
import org.apache.kafka.common.protocol.Errors;

/** AssignReplicasToDirs: a broker reports which of its directories holds each replica. */
public final class DirectoryAssignments {
    private record Replica(Topic topic, int index) {}

    private final EffectiveConfigs configs;
    private final UncleanElectionHolds holds;

    public DirectoryAssignments(EffectiveConfigs configs, UncleanElectionHolds holds) {
        this.holds = holds;
        this.configs = configs;
    }

    public Decision<AssignReplicasToDirsResponseData> assign(
            Head head, Request<AssignReplicasToDirsRequestData> request) {
        MetadataImage image = head.image();
        if (!image.metadataVersion().hasDirectories()) {
            throw new UnsupportedVersionException(
                    "Log directories need metadata.version " + MetadataVersion.V3_7_IV2 + ". Upgrade the feature.");
        }
        AssignReplicasToDirsRequestData data = request.data();
        int brokerId = data.brokerId();
        RegisterBrokerRecord broker = BrokerEpochs.requireCurrent(image, brokerId, data.brokerEpoch());
        var changes = new PartitionChanges(image, configs);
        var response = new AssignReplicasToDirsResponseData();
        List<Replica> offline = new ArrayList<>();
        for (var directory : data.directories()) {
            UUID directoryId = Uuids.fromKafka(directory.id());
            var directoryResults = new AssignReplicasToDirsResponseData.DirectoryData().setId(directory.id());
            response.directories().add(directoryResults);
            for (var asked : directory.topics()) {
                var results = new AssignReplicasToDirsResponseData.TopicData().setTopicId(asked.topicId());
                directoryResults.topics().add(results);
                Topic topic = image.topics().byId(Uuids.fromKafka(asked.topicId()));
                for (var partition : asked.partitions()) {
                    int index = partition.partitionIndex();
                    Errors error = topic == null ? Errors.UNKNOWN_TOPIC_ID : check(topic, index, brokerId);
                    if (topic != null && error == Errors.NONE) {
                        changes.settle(changes.editLatest(topic, index).directory(brokerId, directoryId));
                        if (!LogDirs.isOnline(broker, directoryId)) {
                            offline.add(new Replica(topic, index));
                        }
                    }
                    results.partitions()
                            .add(new AssignReplicasToDirsResponseData.PartitionData()
                                    .setPartitionIndex(index)
                                    .setErrorCode(error.code()));
                }
            }
        }
        for (Replica replica : offline) {
            PartitionEdit edit = changes.editLatest(replica.topic(), replica.index());
            changes.settle(holds.uncleanIfAllowed(edit.evict(brokerId)));
        }
        // A broker that gets no answer sends the request again, which finishes the work.
        return Decision.inSteps(changes.records(), response);
    }

    private Errors check(Topic topic, int index, int broker) {
        if (!topic.hasPartition(index)) {
            return Errors.UNKNOWN_TOPIC_OR_PARTITION;
        }
        return topic.hasReplica(index, broker) ? Errors.NONE : Errors.NOT_LEADER_OR_FOLLOWER;
    }
}
