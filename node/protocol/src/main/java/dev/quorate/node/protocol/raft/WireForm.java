package dev.quorate.node.protocol.raft;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Translates one of Raft's exchanges, {@code M} answered by {@code A}, to and from Kafka's {@code Q} and {@code R}. */
public interface WireForm<M extends RaftRequest, A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage> {
    Api<Q, R> api();

    /** Null if this version cannot say it. */
    @Nullable
    Q writeRequest(M request, String clusterId, short version);

    /** Null if the request names none, which passes. */
    @Nullable
    String clusterId(Q data);

    /** Null if the request is about anything but the one metadata partition. */
    @Nullable
    M readRequest(Q data, short version);

    /** {@code leader} is where this requester can reach the leader. */
    R writeResponse(A response, @Nullable Endpoint leader, short version);

    /** None by default: where a response has only one error code, it is read with the rest. */
    default short topLevelError(R data) {
        return 0;
    }

    /** For a response without a top-level error. Null if it does not hold the metadata partition. */
    @Nullable
    A readResponse(R data, String listener);
}
