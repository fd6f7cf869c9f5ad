package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * How a request ended. A failure is given a refusing response too, so that most callers need only {@link #ok}.
 *
 * @param failure null if the peer answered
 */
record Reply(RaftResponse response, SenderInfo senderInfo, Outbound.@Nullable Failure failure) {
    static Reply failed(RaftRequest request, Outbound.Failure failure) {
        return new Reply(
                RaftResponse.refusing(request, RaftError.OTHER, Leadership.UNKNOWN), SenderInfo.ABSENT, failure);
    }

    boolean ok() {
        return response.error() == RaftError.NONE;
    }

    /** For a message that names the peer's address first. */
    String describeSilence() {
        if (failure == Outbound.Failure.WRONG_NODE) {
            return "leads to the wrong node";
        }
        return failure == Outbound.Failure.REFUSED ? "refuses connections" : "gives no usable answer";
    }

    boolean unsupported() {
        return failure == Outbound.Failure.UNSUPPORTED_VERSION || response.error() == RaftError.UNSUPPORTED_VERSION;
    }
}
