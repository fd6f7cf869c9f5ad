package dev.quorate.raft;

/**
 * A request to be sent. Hand this same instance back, exactly once, to {@link Raft#onResponse} or {@link
 * Raft#onFailure}.
 *
 * @param peerId {@link ReplicaKey#NO_ID} for a bootstrap server
 * @param timeoutMs includes any time for which the request may be parked
 */
public record Outbound(
        int peerId, Endpoint endpoint, Lane lane, RaftRequest request, SenderInfo senderInfo, int timeoutMs) {
    /** Each lane to an endpoint needs its own connection, so that a parked request never holds up an election. */
    public enum Lane {
        FETCH,
        ELECTION,
        ADMIN
    }

    /** Why no response came. */
    public enum Failure {
        /** Nothing listens there, so the peer's process is gone. */
        REFUSED,
        RESET,
        TIMED_OUT,
        UNSUPPORTED_VERSION,
        /** No route, no address, or no authentication. */
        UNREACHABLE,
        /** Another node answered in the peer's place. Raft finds this out itself. */
        WRONG_NODE
    }
}
