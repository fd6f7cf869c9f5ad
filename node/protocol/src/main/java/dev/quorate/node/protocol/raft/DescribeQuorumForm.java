package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.ReplicaState;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.jspecify.annotations.Nullable;

/** DescribeQuorum. */
public final class DescribeQuorumForm
        implements WireForm<
                RaftRequest.DescribeQuorum,
                RaftResponse.DescribeQuorum,
                DescribeQuorumRequestData,
                DescribeQuorumResponseData> {
    private static final int FIRST_WITH_DIRECTORIES = 2;

    @Override
    public Api<DescribeQuorumRequestData, DescribeQuorumResponseData> api() {
        return Apis.DESCRIBE_QUORUM;
    }

    @Override
    public DescribeQuorumRequestData writeRequest(RaftRequest.DescribeQuorum request, String clusterId, short version) {
        return question();
    }

    /** Returns a new request, which is the same in every version and every cluster. */
    public static DescribeQuorumRequestData question() {
        var topic = new DescribeQuorumRequestData.TopicData()
                .setTopicName(RaftWire.TOPIC)
                .setPartitions(List.of(new DescribeQuorumRequestData.PartitionData()));
        return new DescribeQuorumRequestData().setTopics(List.of(topic));
    }

    @Override
    public @Nullable String clusterId(DescribeQuorumRequestData data) {
        return null;
    }

    @Override
    public RaftRequest.@Nullable DescribeQuorum readRequest(DescribeQuorumRequestData data, short version) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        return partition == null || partition.partitionIndex() != 0 ? null : new RaftRequest.DescribeQuorum();
    }

    @Override
    public DescribeQuorumResponseData writeResponse(
            RaftResponse.DescribeQuorum response, @Nullable Endpoint leader, short version) {
        var partition = new DescribeQuorumResponseData.PartitionData()
                .setErrorCode(RaftWire.code(response))
                .setErrorMessage(
                        response.error() == RaftError.NONE ? null : "This controller does not lead the quorum.")
                .setLeaderId(response.leadership().leaderId())
                .setLeaderEpoch(response.leadership().epoch())
                .setHighWatermark(response.highWatermark())
                .setCurrentVoters(write(response.voters(), version))
                .setObservers(write(response.observers(), version));
        var data = new DescribeQuorumResponseData()
                .setErrorMessage(null)
                .setTopics(List.of(new DescribeQuorumResponseData.TopicData()
                        .setTopicName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
        listNodes(data, response.nodes(), version);
        return data;
    }

    /** Says where the voters listen, in the versions that can. */
    public static void listNodes(DescribeQuorumResponseData data, VoterSet voters, short version) {
        if (version < FIRST_WITH_DIRECTORIES) {
            return;
        }
        for (Voter voter : voters.voters()) {
            var node = new DescribeQuorumResponseData.Node().setNodeId(voter.id());
            for (Endpoint each : voter.endpoints()) {
                node.listeners()
                        .add(new DescribeQuorumResponseData.Listener()
                                .setName(each.listener())
                                .setHost(each.host())
                                .setPort(each.port()));
            }
            data.nodes().add(node);
        }
    }

    private static List<DescribeQuorumResponseData.ReplicaState> write(List<ReplicaState> replicas, short version) {
        List<DescribeQuorumResponseData.ReplicaState> written = new ArrayList<>(replicas.size());
        for (ReplicaState replica : replicas) {
            var state = new DescribeQuorumResponseData.ReplicaState()
                    .setReplicaId(replica.key().id())
                    .setLogEndOffset(replica.logEndOffset())
                    .setLastFetchTimestamp(replica.lastFetchMs())
                    .setLastCaughtUpTimestamp(replica.lastCaughtUpMs());
            if (version >= FIRST_WITH_DIRECTORIES) {
                state.setReplicaDirectoryId(RaftWire.directory(replica.key()));
            }
            if (replica.inRepair()) {
                Tags.IN_REPAIR.put(state, new byte[0]);
            }
            written.add(state);
        }
        return written;
    }

    @Override
    public short topLevelError(DescribeQuorumResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable DescribeQuorum readResponse(DescribeQuorumResponseData data, String listener) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.topicName(), topic -> topic.partitions());
        if (partition == null) {
            return null;
        }
        RaftError error = RaftWire.error(partition.errorCode());
        // A stock node that refuses leaves both fields at 0, which would name node 0 as the leader.
        Leadership leadership = error == RaftError.NONE
                ? new Leadership(partition.leaderEpoch(), partition.leaderId(), null)
                : Leadership.UNKNOWN;
        return new RaftResponse.DescribeQuorum(
                error,
                leadership,
                partition.highWatermark(),
                read(partition.currentVoters()),
                read(partition.observers()),
                VoterSet.EMPTY);
    }

    private static List<ReplicaState> read(List<DescribeQuorumResponseData.ReplicaState> states) {
        List<ReplicaState> replicas = new ArrayList<>(states.size());
        for (var state : states) {
            replicas.add(new ReplicaState(
                    RaftWire.key(state.replicaId(), state.replicaDirectoryId()),
                    state.logEndOffset(),
                    state.lastFetchTimestamp(),
                    state.lastCaughtUpTimestamp(),
                    Tags.IN_REPAIR.find(state) != null));
        }
        return replicas;
    }
}
