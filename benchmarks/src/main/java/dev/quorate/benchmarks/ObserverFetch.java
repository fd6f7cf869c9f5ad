package dev.quorate.benchmarks;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.raft.FetchForm;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.storage.RecordBatch;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;

/** What one fetch brings an observer that stays within the leader's epoch. */
public record ObserverFetch(List<RecordBatch> batches, long highWatermark) {
    private static final FetchForm FETCH = new FetchForm();

    public static FetchRequestData request(
            String clusterId, int id, LogPosition from, long highWatermark, int maxWaitMs) {
        var fetch = new RaftRequest.Fetch(
                from.epoch(), ReplicaKey.of(id), from, highWatermark, maxWaitMs, RaftConfig.DEFAULT_FETCH_MAX_BYTES);
        return Objects.requireNonNull(FETCH.writeRequest(fetch, clusterId, Apis.FETCH.maxVersion()));
    }

    public static ObserverFetch of(FetchResponseData data) {
        RaftResponse.Fetch response = FETCH.readResponse(data, "CONTROLLER");
        if (response == null
                || response.error() != RaftError.NONE
                || !(response.fetched() instanceof Fetched.Records records)) {
            throw new IllegalStateException("An observer was refused, or there was an election: " + data);
        }
        return new ObserverFetch(RecordBatch.split(records.batches()), response.highWatermark());
    }
}
