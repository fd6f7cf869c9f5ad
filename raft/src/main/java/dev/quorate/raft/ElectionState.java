package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * What a node has promised in its newest epoch: the content of {@code quorum-state}.
 *
 * @param leaderId {@link ReplicaKey#NO_ID} if no leader is known
 */
public record ElectionState(
        int epoch, int leaderId, @Nullable ReplicaKey votedFor) {
    public static ElectionState unattached(int epoch) {
        return new ElectionState(epoch, ReplicaKey.NO_ID, null);
    }

    public boolean hasLeader() {
        return leaderId >= 0;
    }
}
