package dev.quorate.node.wire;

import dev.quorate.node.rpc.Api;
import dev.quorate.node.rpc.Apis;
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
                .setVoterDirectoryId(Wire.directory(request.voter()));
        var data = new BeginQuorumEpochRequestData()
                .setClusterId(clusterId)
                .setVoterId(request.voter().id())
                .setTopics(List.of(new BeginQuorumEpochRequestData.TopicData()
                        .setTopicName(Wire.TOPIC)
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
        var partition = Wire.onlyPartition(
                data.topics(),
                topic -> topic.topicName().equals(Wire.TOPIC),
                BeginQuorumEpochRequestData.TopicData::partitions);
        if (partition == null || partition.partitionIndex() != 0) {
            return null;
        }
        return new RaftRequest.BeginEpoch(
                partition.leaderEpoch(),
                partition.leaderId(),
                Wire.endpoints(data.leaderEndpoints(), each -> new Endpoint(each.name(), each.host(), each.port())),
                Wire.key(data.voterId(), partition.voterDirectoryId()));
    }

    @Override
    public BeginQuorumEpochResponseData writeResponse(
            RaftResponse.Epoch response, @Nullable Endpoint leader, short version) {
        int leaderId = response.leadership().leaderId();
        var partition = new BeginQuorumEpochResponseData.PartitionData()
                .setErrorCode(Wire.code(response))
                .setLeaderId(leaderId)
                .setLeaderEpoch(response.leadership().epoch());
        var data = new BeginQuorumEpochResponseData()
                .setTopics(List.of(new BeginQuorumEpochResponseData.TopicData()
                        .setTopicName(Wire.TOPIC)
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
        var partition = Wire.onlyPartition(
                data.topics(),
                topic -> topic.topicName().equals(Wire.TOPIC),
                BeginQuorumEpochResponseData.TopicData::partitions);
        if (partition == null) {
            return null;
        }
        return new RaftResponse.Epoch(
                Wire.error(partition.errorCode()),
                Wire.leadership(
                        partition.leaderEpoch(),
                        partition.leaderId(),
                        data.nodeEndpoints().find(partition.leaderId()),
                        node -> new Endpoint(listener, node.host(), node.port())));
    }
}
