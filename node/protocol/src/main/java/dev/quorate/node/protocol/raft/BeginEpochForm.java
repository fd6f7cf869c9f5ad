package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import java.util.List;
import org.apache.kafka.common.message.BeginQuorumEpochRequestData;
import org.apache.kafka.common.message.BeginQuorumEpochRequestData.LeaderEndpoint;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData;
import org.apache.kafka.common.message.BeginQuorumEpochResponseData.NodeEndpoint;
import org.jspecify.annotations.Nullable;

/** BeginQuorumEpoch. */
public final class BeginEpochForm
        implements WireForm<
                RaftRequest.BeginEpoch, RaftResponse.Epoch, BeginQuorumEpochRequestData, BeginQuorumEpochResponseData> {
    @Override
    public Api<BeginQuorumEpochRequestData, BeginQuorumEpochResponseData> api() {
        return Apis.BEGIN_QUORUM_EPOCH;
    }

    @Override
    public BeginQuorumEpochRequestData writeRequest(RaftRequest.BeginEpoch request, String clusterId, short version) {
        var partition = new BeginQuorumEpochRequestData.PartitionData()
                .setLeaderEpoch(request.epoch())
                .setLeaderId(request.leaderId())
                .setVoterDirectoryId(RaftWire.directory(request.voter()));
        var data = new BeginQuorumEpochRequestData()
                .setClusterId(clusterId)
                .setVoterId(request.voter().id())
                .setTopics(List.of(new BeginQuorumEpochRequestData.TopicData()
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
    public @Nullable String clusterId(BeginQuorumEpochRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.@Nullable BeginEpoch readRequest(BeginQuorumEpochRequestData data, short version) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null || partition.partitionIndex() != 0) {
            return null;
        }
        return new RaftRequest.BeginEpoch(
                partition.leaderEpoch(),
                partition.leaderId(),
                RaftWire.endpoints(data.leaderEndpoints(), each -> new Endpoint(each.name(), each.host(), each.port())),
                RaftWire.key(data.voterId(), partition.voterDirectoryId()));
    }

    @Override
    public BeginQuorumEpochResponseData writeResponse(
            RaftResponse.Epoch response, @Nullable Endpoint leader, short version) {
        int leaderId = response.leadership().leaderId();
        var partition = new BeginQuorumEpochResponseData.PartitionData()
                .setErrorCode(RaftWire.code(response))
                .setLeaderId(leaderId)
                .setLeaderEpoch(response.leadership().epoch());
        var data = new BeginQuorumEpochResponseData()
                .setTopics(List.of(new BeginQuorumEpochResponseData.TopicData()
                        .setTopicName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
        if (leader != null && version >= 1) {
            data.nodeEndpoints()
                    .add(new NodeEndpoint()
                            .setNodeId(leaderId)
                            .setHost(leader.host())
                            .setPort(leader.port()));
        }
        return data;
    }

    @Override
    public short topLevelError(BeginQuorumEpochResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable Epoch readResponse(BeginQuorumEpochResponseData data, String listener) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null) {
            return null;
        }
        return new RaftResponse.Epoch(
                RaftWire.error(partition.errorCode()),
                RaftWire.leadership(
                        partition.leaderEpoch(),
                        partition.leaderId(),
                        data.nodeEndpoints().find(partition.leaderId()),
                        node -> new Endpoint(listener, node.host(), node.port())));
    }
}
