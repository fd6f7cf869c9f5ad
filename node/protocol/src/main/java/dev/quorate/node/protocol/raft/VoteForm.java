package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import java.util.List;
import org.apache.kafka.common.message.VoteRequestData;
import org.apache.kafka.common.message.VoteResponseData;
import org.apache.kafka.common.message.VoteResponseData.NodeEndpoint;
import org.jspecify.annotations.Nullable;

/** Vote and pre-vote. */
public final class VoteForm
        implements WireForm<RaftRequest.Vote, RaftResponse.Vote, VoteRequestData, VoteResponseData> {
    private static final int FIRST_WITH_PRE_VOTE = 2;

    @Override
    public Api<VoteRequestData, VoteResponseData> api() {
        return Apis.VOTE;
    }

    @Override
    public @Nullable VoteRequestData writeRequest(RaftRequest.Vote request, String clusterId, short version) {
        if (request.preVote() && version < FIRST_WITH_PRE_VOTE) {
            return null;
        }
        var partition = new VoteRequestData.PartitionData()
                .setReplicaEpoch(request.epoch())
                .setReplicaId(request.candidate().id())
                .setReplicaDirectoryId(RaftWire.directory(request.candidate()))
                .setVoterDirectoryId(RaftWire.directory(request.voter()))
                .setLastOffset(request.logEnd().endOffset())
                .setLastOffsetEpoch(request.logEnd().epoch())
                .setPreVote(request.preVote());
        return new VoteRequestData()
                .setClusterId(clusterId)
                .setVoterId(request.voter().id())
                .setTopics(List.of(new VoteRequestData.TopicData()
                        .setTopicName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
    }

    @Override
    public @Nullable String clusterId(VoteRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.@Nullable Vote readRequest(VoteRequestData data, short version) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null || partition.partitionIndex() != 0) {
            return null;
        }
        return new RaftRequest.Vote(
                partition.replicaEpoch(),
                RaftWire.key(partition.replicaId(), partition.replicaDirectoryId()),
                RaftWire.key(data.voterId(), partition.voterDirectoryId()),
                new LogPosition(partition.lastOffset(), partition.lastOffsetEpoch()),
                partition.preVote());
    }

    @Override
    public VoteResponseData writeResponse(RaftResponse.Vote response, @Nullable Endpoint leader, short version) {
        int leaderId = response.leadership().leaderId();
        var partition = new VoteResponseData.PartitionData()
                .setErrorCode(RaftWire.code(response))
                .setLeaderId(leaderId)
                .setLeaderEpoch(response.leadership().epoch())
                .setVoteGranted(response.granted());
        var data = new VoteResponseData()
                .setTopics(List.of(new VoteResponseData.TopicData()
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
    public short topLevelError(VoteResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable Vote readResponse(VoteResponseData data, String listener) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null) {
            return null;
        }
        return new RaftResponse.Vote(
                RaftWire.error(partition.errorCode()),
                RaftWire.leadership(
                        partition.leaderEpoch(),
                        partition.leaderId(),
                        data.nodeEndpoints().find(partition.leaderId()),
                        node -> new Endpoint(listener, node.host(), node.port())),
                partition.voteGranted());
    }
}
