package dev.quorate.observer;

import dev.quorate.raft.RaftStatus;
import org.jspecify.annotations.Nullable;

/** When the view last held everything that a leader had said was committed. */
final class Freshness {
    private long currentAtMs;
    /** A leader's word that the view has yet to catch up with. Under steady writes the newest always is. */
    private @Nullable RaftStatus awaited;

    Freshness(long nowMs) {
        currentAtMs = nowMs;
    }

    /** Takes a look, and returns the monotonic time. */
    synchronized long update(long viewEndOffset, RaftStatus status) {
        if (awaited != null && settles(viewEndOffset, awaited)) {
            awaited = null;
        }
        if (!settles(viewEndOffset, status) && awaited == null) {
            awaited = status;
        }
        return currentAtMs;
    }

    private boolean settles(long viewEndOffset, RaftStatus status) {
        boolean reached = viewEndOffset >= status.leaderHighWatermark();
        if (reached) {
            currentAtMs = Math.max(currentAtMs, status.leaderContactMs());
        }
        return reached;
    }
}
