package dev.quorate.raft.peers;

import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbound;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.SenderInfo;
import org.jspecify.annotations.Nullable;

/**
 * How a request ended. A failure is given a refusing response too, so that most callers need only {@link #ok}.
 *
 * @param failure null if the peer answered
 */
public record Reply(RaftResponse response, SenderInfo senderInfo, Outbound.@Nullable Failure failure) {
    public static Reply failed(RaftRequest request, Outbound.Failure failure) {
        return new Reply(
                RaftResponse.refusing(request, RaftError.OTHER, Leadership.UNKNOWN), SenderInfo.ABSENT, failure);
    }

    public boolean ok() {
        return response.error() == RaftError.NONE;
    }

    /** For a message that names the peer's address first. */
    public String describeSilence() {
        if (failure == Outbound.Failure.WRONG_NODE) {
            return "leads to the wrong node";
        }
        return failure == Outbound.Failure.REFUSED ? "refuses connections" : "gives no usable answer";
    }

    public boolean unsupported() {
        return failure == Outbound.Failure.UNSUPPORTED_VERSION || response.error() == RaftError.UNSUPPORTED_VERSION;
    }

    /** The second error comes from a leader that has lost its disk, and with it the epoch. */
    public boolean deniesLeading() {
        return response.error() == RaftError.NOT_LEADER_OR_FOLLOWER
                || response.error() == RaftError.UNKNOWN_LEADER_EPOCH;
    }
}
