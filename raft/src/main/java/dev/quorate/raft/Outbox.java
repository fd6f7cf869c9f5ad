package dev.quorate.raft;

/** Raft's effects on the world. They are called inside Raft's methods, and must not call back into it. */
public interface Outbox {
    void send(Outbound outbound);

    /** Drops the connection on which this request has just been answered, so that the next looks the name up again. */
    void hangUp(Outbound outbound);

    /** Looks the host up, and reports to {@link Raft#onResolved} exactly once. */
    void resolve(Endpoint server);

    /** The epoch or the leader changed. A leader that steps down reports its own epoch with no leader. */
    void leadershipChanged(Leadership leadership);

    /**
     * This node leads. Follows {@link #leadershipChanged}.
     *
     * @param firstOffset the end of the batch that opens the epoch. When that much is committed, so is all history.
     */
    void elected(int epoch, long firstOffset);

    /**
     * Everything below this offset is committed and in the local log, though on a follower perhaps not yet synced. It
     * only rises.
     */
    void highWatermarkMoved(long highWatermark);

    /** For the first time since the start, the local high watermark has reached one that a leader stated. */
    void caughtUp(long highWatermark);

    /** The log now starts at the end of this snapshot, which must be loaded in place of the present state. */
    void snapshotInstalled(LogPosition snapshot);

    /** Going on would lose data. The message names the cause and the remedy, and Raft does nothing more. */
    void fatal(String message);
}
