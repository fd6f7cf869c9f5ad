package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import java.util.List;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.NodeEndpoint;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** Fetch. */
public final class FetchForm
        implements WireForm<RaftRequest.Fetch, RaftResponse.Fetch, FetchRequestData, FetchResponseData> {
    private static final int FIRST_WITH_TOPIC_ID = 13;
    private static final int FIRST_WITH_REPLICA_STATE = 15;
    private static final int FIRST_WITH_ENDPOINTS = 16;

    @Override
    public Api<FetchRequestData, FetchResponseData> api() {
        return Apis.FETCH;
    }

    @Override
    public @Nullable FetchRequestData writeRequest(RaftRequest.Fetch request, String clusterId, short version) {
        if (version < FIRST_WITH_TOPIC_ID) {
            return null;
        }
        var partition = new FetchPartition()
                .setCurrentLeaderEpoch(request.epoch())
                .setFetchOffset(request.position().endOffset())
                .setLastFetchedEpoch(request.position().epoch())
                .setReplicaDirectoryId(RaftWire.directory(request.replica()))
                .setHighWatermark(request.highWatermark());
        var data = new FetchRequestData()
                .setClusterId(clusterId)
                .setMaxWaitMs(request.maxWaitMs())
                .setMaxBytes(request.maxBytes())
                .setTopics(
                        List.of(new FetchTopic().setTopicId(RaftWire.TOPIC_ID).setPartitions(List.of(partition))));
        if (version >= FIRST_WITH_REPLICA_STATE) {
            data.replicaState().setReplicaId(request.replica().id());
        } else {
            data.setReplicaId(request.replica().id());
        }
        return data;
    }

    @Override
    public @Nullable String clusterId(FetchRequestData data) {
        return data.clusterId();
    }

    @Override
    public RaftRequest.@Nullable Fetch readRequest(FetchRequestData data, short version) {
        FetchPartition partition =
                RaftWire.onlyPartition(data.topics(), topic -> topic.topicId(), topic -> topic.partitions());
        if (partition == null || partition.partition() != 0) {
            return null;
        }
        int replicaId =
                version >= FIRST_WITH_REPLICA_STATE ? data.replicaState().replicaId() : data.replicaId();
        return new RaftRequest.Fetch(
                partition.currentLeaderEpoch(),
                RaftWire.key(replicaId, partition.replicaDirectoryId()),
                new LogPosition(partition.fetchOffset(), partition.lastFetchedEpoch()),
                partition.highWatermark(),
                data.maxWaitMs(),
                data.maxBytes());
    }

    @Override
    public FetchResponseData writeResponse(RaftResponse.Fetch response, @Nullable Endpoint leader, short version) {
        var partition = new PartitionData()
                .setErrorCode(RaftWire.code(response))
                .setHighWatermark(response.highWatermark())
                .setLogStartOffset(response.logStartOffset())
                .setRecords(MemoryRecords.EMPTY);
        Leadership leadership = response.leadership();
        partition.currentLeader().setLeaderId(leadership.leaderId()).setLeaderEpoch(leadership.epoch());
        if (response.fetched() instanceof Fetched.Records records) {
            partition.setRecords(MemoryRecords.readableRecords(records.batches()));
        } else if (response.fetched() instanceof Fetched.Diverging diverging) {
            LogPosition end = diverging.epochEnd();
            partition.divergingEpoch().setEpoch(end.epoch()).setEndOffset(end.endOffset());
        } else if (response.fetched() instanceof Fetched.Snapshot snapshot) {
            partition
                    .snapshotId()
                    .setEpoch(snapshot.id().epoch())
                    .setEndOffset(snapshot.id().endOffset());
        }
        var data = new FetchResponseData()
                .setResponses(List.of(new FetchableTopicResponse()
                        .setTopicId(RaftWire.TOPIC_ID)
                        .setPartitions(List.of(partition))));
        if (leader != null && version >= FIRST_WITH_ENDPOINTS) {
            data.nodeEndpoints()
                    .add(new NodeEndpoint()
                            .setNodeId(leadership.leaderId())
                            .setHost(leader.host())
                            .setPort(leader.port()));
        }
        return data;
    }

    @Override
    public short topLevelError(FetchResponseData data) {
        return data.errorCode();
    }

    @Override
    public RaftResponse.@Nullable Fetch readResponse(FetchResponseData data, String listener) {
        PartitionData partition =
                RaftWire.onlyPartition(data.responses(), topic -> topic.topicId(), topic -> topic.partitions());
        if (partition == null) {
            return null;
        }
        int leaderId = partition.currentLeader().leaderId();
        return new RaftResponse.Fetch(
                RaftWire.error(partition.errorCode()),
                RaftWire.leadership(
                        partition.currentLeader().leaderEpoch(),
                        leaderId,
                        data.nodeEndpoints().find(leaderId),
                        node -> new Endpoint(listener, node.host(), node.port())),
                partition.highWatermark(),
                partition.logStartOffset(),
                fetched(partition));
    }

    private static Fetched fetched(PartitionData partition) {
        var diverging = partition.divergingEpoch();
        if (diverging.epoch() >= 0) {
            return new Fetched.Diverging(new LogPosition(diverging.endOffset(), diverging.epoch()));
        }
        var snapshot = partition.snapshotId();
        if (snapshot.epoch() >= 0 && snapshot.endOffset() >= 0) {
            return new Fetched.Snapshot(new LogPosition(snapshot.endOffset(), snapshot.epoch()));
        }
        return partition.records() instanceof MemoryRecords records
                ? new Fetched.Records(records.buffer())
                : Fetched.NOTHING;
    }
}
