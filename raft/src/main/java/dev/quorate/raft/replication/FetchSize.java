package dev.quorate.raft.replication;

import dev.quorate.raft.Outbound;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.peers.Reply;

/**
 * How many bytes to ask the leader for. A voter acknowledges nothing while a response is on its way, and a response that
 * breaks off is lost whole. So on a slow link the size shrinks to what arrives in about a second, and grows back later.
 */
public final class FetchSize {
    private static final int MIN_BYTES = 4096;

    private final int maxBytes;
    private final long targetMs;
    private int bytes;

    public FetchSize(RaftConfig config) {
        maxBytes = config.fetchMaxBytes();
        targetMs = Math.max(1, config.timeouts().requestMs() / 2);
        bytes = maxBytes;
    }

    public int bytes() {
        return bytes;
    }

    /** {@code tookMs} leaves out the time for which the request may have been parked. */
    public void onReply(Reply reply, long tookMs) {
        if (reply.failure() == Outbound.Failure.TIMED_OUT) {
            resize(bytes / 4);
        } else if (reply.ok() && tookMs > targetMs) {
            resize(bytes * targetMs / tookMs);
        } else if (reply.ok() && tookMs < targetMs / 2) {
            resize(2L * bytes);
        }
    }

    private void resize(long wanted) {
        bytes = (int) Math.min(maxBytes, Math.max(MIN_BYTES, wanted));
    }
}
