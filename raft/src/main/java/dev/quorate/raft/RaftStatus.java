package dev.quorate.raft;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One replica's view of itself.
 *
 * @param highWatermark -1 until one is known
 * @param leaderHighWatermark the last one that a leader stated, which may be beyond the local log; -1 if none
 * @param leaderContactMs the monotonic time at which a leader last answered, now on a leader, and -1 if never
 * @param repair why the node is in repair, or null if it is not
 * @param problem what else holds it back, if anything
 */
public record RaftStatus(
        State state,
        Leadership leadership,
        @Nullable ReplicaKey votedFor,
        long logStartOffset,
        LogPosition logEnd,
        long durableOffset,
        long highWatermark,
        long leaderHighWatermark,
        long leaderContactMs,
        Membership membership,
        @Nullable UUID historyId,
        @Nullable String repair,
        @Nullable QuorumProblem problem) {

    /** The role, by the names of Kafka's {@code current-state} metric. */
    public enum State {
        UNATTACHED,
        PROSPECTIVE,
        CANDIDATE,
        LEADER,
        RESIGNED,
        FOLLOWER,
        /** Not a voter, whether or not it knows a leader. */
        OBSERVER
    }
}
