package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * An epoch and its leader, as far as one node knows.
 *
 * @param leaderId {@link ReplicaKey#NO_ID} if no leader is known
 * @param endpoint where the leader listens, if that is known
 */
public record Leadership(int epoch, int leaderId, @Nullable Endpoint endpoint) {
    /** For replies that say nothing of the epoch, such as a top-level error. */
    public static final Leadership UNKNOWN = none(-1);

    public static Leadership none(int epoch) {
        return new Leadership(epoch, ReplicaKey.NO_ID, null);
    }

    public boolean hasLeader() {
        return leaderId >= 0;
    }
}
