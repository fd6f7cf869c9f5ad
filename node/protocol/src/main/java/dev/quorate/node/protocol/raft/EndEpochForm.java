package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData;
import org.apache.kafka.common.message.EndQuorumEpochRequestData;
import org.apache.kafka.common.message.EndQuorumEpochRequestData.LeaderEndpoint;
import org.apache.kafka.common.message.EndQuorumEpochRequestData.ReplicaInfo;
import org.apache.kafka.common.message.EndQuorumEpochResponseData;
import org.apache.kafka.common.protocol.MessageUtil;
import org.jspecify.annotations.Nullable;

/** EndQuorumEpoch. */
public final class EndEpochForm
        implements WireForm<
                RaftRequest.EndEpoch, RaftResponse.Epoch, EndQuorumEpochRequestData, EndQuorumEpochResponseData> {
    /** The two APIs' responses are the same bytes in every version, though Kafka generates a class for each. */
    private static final BeginEpochForm BEGIN = new BeginEpochForm();

    @Override
    public Api<EndQuorumEpochRequestData, EndQuorumEpochResponseData> api() {
        return Apis.END_QUORUM_EPOCH;
    }

    @Override
    public EndQuorumEpochRequestData writeRequest(RaftRequest.EndEpoch request, String clusterId, short version) {
        var partition = new EndQuorumEpochRequestData.PartitionData()
                .setLeaderEpoch(request.epoch())
                .setLeaderId(request.leaderId());
        // Each version keeps the one list that it has.
        for (ReplicaKey successor : request.successors()) {
            partition.preferredSuccessors().add(successor.id());
            partition
                    .preferredCandidates()
                    .add(new ReplicaInfo()
                            .setCandidateId(successor.id())
                            .setCandidateDirectoryId(RaftWire.directory(successor)));
        }
        var data = new EndQuorumEpochRequestData()
                .setClusterId(clusterId)
                .setTopics(List.of(new EndQuorumEpochRequestData.TopicData()
                        .setTopicName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
        for (Endpoint own : request.leaderEndpoints()) {
            data.leaderEndpoints()
                    .add(new LeaderEndpoint()
                            .setName(own.listener())
                            .setHost(own.host())
                            .setPort(own.port()));
        }
        return data;
    }

    @Override
    public @Nullable String clusterId(EndQuorumEpochRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.@Nullable EndEpoch readRequest(EndQuorumEpochRequestData data, short version) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null || partition.partitionIndex() != 0) {
            return null;
        }
        List<ReplicaKey> successors = new ArrayList<>();
        for (int id : partition.preferredSuccessors()) {
            successors.add(ReplicaKey.of(id));
        }
        for (ReplicaInfo candidate : partition.preferredCandidates()) {
            successors.add(RaftWire.key(candidate.candidateId(), candidate.candidateDirectoryId()));
        }
        return new RaftRequest.EndEpoch(
                partition.leaderEpoch(),
                partition.leaderId(),
                RaftWire.endpoints(data.leaderEndpoints(), each -> new Endpoint(each.name(), each.host(), each.port())),
                successors);
    }

    @Override
    public EndQuorumEpochResponseData writeResponse(
            RaftResponse.Epoch response, @Nullable Endpoint leader, short version) {
        return new EndQuorumEpochResponseData(
                MessageUtil.toByteBufferAccessor(BEGIN.writeResponse(response, leader, version), version), version);
    }

    @Override
    public short topLevelError(EndQuorumEpochResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable Epoch readResponse(EndQuorumEpochResponseData data, String listener) {
        short version = data.highestSupportedVersion();
        return BEGIN.readResponse(
                new BeginQuorumEpochResponseData(MessageUtil.toByteBufferAccessor(data, version), version), listener);
    }
}
