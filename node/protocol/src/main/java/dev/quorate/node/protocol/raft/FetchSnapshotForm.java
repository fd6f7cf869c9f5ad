package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import java.util.List;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.message.FetchSnapshotResponseData;
import org.apache.kafka.common.message.FetchSnapshotResponseData.NodeEndpoint;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** FetchSnapshot. */
public final class FetchSnapshotForm
        implements WireForm<
                RaftRequest.FetchSnapshot,
                RaftResponse.FetchSnapshot,
                FetchSnapshotRequestData,
                FetchSnapshotResponseData> {
    @Override
    public Api<FetchSnapshotRequestData, FetchSnapshotResponseData> api() {
        return Apis.FETCH_SNAPSHOT;
    }

    @Override
    public FetchSnapshotRequestData writeRequest(RaftRequest.FetchSnapshot request, String clusterId, short version) {
        var partition = new FetchSnapshotRequestData.PartitionSnapshot()
                .setCurrentLeaderEpoch(request.epoch())
                .setPosition(request.position())
                .setReplicaDirectoryId(RaftWire.directory(request.replica()));
        partition
                .snapshotId()
                .setEndOffset(request.snapshot().endOffset())
                .setEpoch(request.snapshot().epoch());
        return new FetchSnapshotRequestData()
                .setClusterId(clusterId)
                .setReplicaId(request.replica().id())
                .setMaxBytes(request.maxBytes())
                .setTopics(List.of(new FetchSnapshotRequestData.TopicSnapshot()
                        .setName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
    }

    @Override
    public @Nullable String clusterId(FetchSnapshotRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.@Nullable FetchSnapshot readRequest(FetchSnapshotRequestData data, short version) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.name(), topic -> topic.partitions());
        if (partition == null || partition.partition() != 0) {
            return null;
        }
        return new RaftRequest.FetchSnapshot(
                partition.currentLeaderEpoch(),
                RaftWire.key(data.replicaId(), partition.replicaDirectoryId()),
                new LogPosition(
                        partition.snapshotId().endOffset(),
                        partition.snapshotId().epoch()),
                partition.position(),
                data.maxBytes());
    }

    @Override
    public FetchSnapshotResponseData writeResponse(
            RaftResponse.FetchSnapshot response, @Nullable Endpoint leader, short version) {
        var partition = new FetchSnapshotResponseData.PartitionSnapshot()
                .setErrorCode(RaftWire.code(response))
                .setSize(response.totalSize())
                .setPosition(response.position())
                .setUnalignedRecords(MemoryRecords.readableRecords(response.bytes()));
        Leadership leadership = response.leadership();
        partition.currentLeader().setLeaderId(leadership.leaderId()).setLeaderEpoch(leadership.epoch());
        partition
                .snapshotId()
                .setEndOffset(response.snapshot().endOffset())
                .setEpoch(response.snapshot().epoch());
        var data = new FetchSnapshotResponseData()
                .setTopics(List.of(new FetchSnapshotResponseData.TopicSnapshot()
                        .setName(RaftWire.TOPIC)
                        .setPartitions(List.of(partition))));
        if (leader != null && version >= 1) {
            data.nodeEndpoints()
                    .add(new NodeEndpoint()
                            .setNodeId(leadership.leaderId())
                            .setHost(leader.host())
                            .setPort(leader.port()));
        }
        return data;
    }

    @Override
    public short topLevelError(FetchSnapshotResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable FetchSnapshot readResponse(FetchSnapshotResponseData data, String listener) {
        var partition = RaftWire.onlyPartition(data.topics(), topic -> topic.name(), topic -> topic.partitions());
        if (partition == null || !(partition.unalignedRecords() instanceof MemoryRecords bytes)) {
            return null;
        }
        int leaderId = partition.currentLeader().leaderId();
        return new RaftResponse.FetchSnapshot(
                RaftWire.error(partition.errorCode()),
                RaftWire.leadership(
                        partition.currentLeader().leaderEpoch(),
                        leaderId,
                        data.nodeEndpoints().find(leaderId),
                        node -> new Endpoint(listener, node.host(), node.port())),
                new LogPosition(
                        partition.snapshotId().endOffset(),
                        partition.snapshotId().epoch()),
                partition.size(),
                partition.position(),
                bytes.buffer());
    }
}
