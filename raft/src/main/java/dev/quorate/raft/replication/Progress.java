package dev.quorate.raft.replication;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import org.jspecify.annotations.Nullable;

/** What the leader knows of one replica in this epoch. Times are monotonic, and -1 stands for never. */
public final class Progress {
    ReplicaKey key;
    /** Null for an observer. */
    @Nullable
    Voter voter;

    /** How much of the leader's log it holds; durably, if it votes. It goes back if the replica loses its disk. */
    long endOffset = -1;

    long lastFetchMs = -1;
    /** Kept, not derived: tools take any change in it for a sign of life, and two clocks drift against each other. */
    long lastFetchWallMs = -1;

    long lastCaughtUpMs = -1;
    long sentHighWatermark = -1;
    boolean inRepair;

    /** As of its last fetch that matched the log. */
    @Nullable
    ControllerInfo controller;

    /** The offset of that fetch. Unlike {@link #endOffset}, it never counts towards a commit. */
    long shownOffset = -1;

    /** The newest of the {@link BeginEpochSender}'s rounds that it accepted, and the newest that it did not. */
    long acceptedRound;

    long failedRound;
    int failedBeginEpochs;
    long lastBeginEpochMs = -1;

    private long leaderEndAtLastFetch = Long.MAX_VALUE;
    private long lastMatchMs = -1;

    Progress(ReplicaKey key) {
        this.key = key;
    }

    /** Under steady writes nobody is ever at the very end, so reaching where the end was last time counts too. */
    void onMatch(long offset, long leaderEnd, long now) {
        if (offset >= leaderEnd) {
            lastCaughtUpMs = now;
        } else if (offset >= leaderEndAtLastFetch) {
            lastCaughtUpMs = lastMatchMs;
        }
        endOffset = offset;
        leaderEndAtLastFetch = leaderEnd;
        lastMatchMs = now;
    }

    /**
     * Whether a new process shows less than an earlier one acknowledged, and sees nothing wrong. Within one process a
     * lower offset is only a late fetch.
     */
    boolean hasLostRecords(long offset, SenderInfo senderInfo) {
        ControllerInfo now = senderInfo.controller();
        return voter != null
                && offset < shownOffset
                && controller != null
                && now != null
                && now.incarnation() != controller.incarnation()
                && !inRepair;
    }

    public ReplicaKey key() {
        return key;
    }

    public long endOffset() {
        return endOffset;
    }

    public boolean inRepair() {
        return inRepair;
    }

    public @Nullable ControllerInfo controller() {
        return controller;
    }

    public boolean hasAccepted(long round) {
        return acceptedRound >= round;
    }

    /** One failure may be no more than an idle connection that was closed. */
    public boolean hasFailedRepeatedly(long round) {
        return failedRound >= round && failedBeginEpochs > 1;
    }

    /** Whether it has had its chance to fetch from this leader, so that its silence means something. */
    public boolean hasHadItsChance() {
        return lastFetchMs >= 0 || failedBeginEpochs > 1;
    }

    public boolean fetchedSince(long ms) {
        return lastFetchMs >= Math.max(0, ms);
    }

    public boolean caughtUpSince(long ms) {
        return lastCaughtUpMs >= Math.max(0, ms);
    }
}
