package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The replicated log and its snapshots. Raft calls it on one thread.
 *
 * <p>Appends only buffer. Whoever drives Raft writes and syncs them, and reports that through {@link Raft#onSynced}.
 * Everything that the log holds when Raft starts must be durable. A failure of the disk is thrown unchecked, through
 * Raft, to the driver.
 */
public interface RaftLog {
    /** The first offset that can be read. It is 0, or at most the end of the newest snapshot. */
    long startOffset();

    /** The offset that the next record gets. */
    long endOffset();

    /** The epoch of the last record; of the newest snapshot if the log is empty; otherwise 0. */
    int lastEpoch();

    /**
     * The greatest epoch that is at most {@code epoch}, and the offset at which its records end. The record before the
     * start offset counts, if a snapshot ends there. Null if nothing so old is known.
     */
    @Nullable
    LogPosition endOfEpoch(int epoch);

    /**
     * An offset, at most the end, below which the log is known to be committed. It outlives a restart, and may be 0 or
     * behind the newest snapshot.
     */
    long rememberedCommit();

    /** Rises with each truncation and each installed snapshot, so that a sync begun before one proves nothing. */
    long generation();

    /** Appends one complete data batch, stamping its base offset and epoch. The log now owns the buffer. */
    Batch appendAsLeader(int epoch, ByteBuffer batch);

    /** Appends these records as one control batch. */
    Batch appendControl(int epoch, long wallMs, List<ControlRecord> records);

    /**
     * Appends the batches of a Fetch response, and returns those that it took. It stops without complaint at a batch
     * that is cut short or whose epoch is above {@code leaderEpoch}.
     *
     * @throws CorruptDataException having appended nothing, if a checksum fails, offsets do not continue the log, or
     *     epochs go back
     */
    List<? extends Batch> appendAsFollower(int leaderEpoch, ByteBuffer batches);

    /**
     * Whole batches, synced or not, from the one that holds {@code offset}: as many as fit, and at least one. Empty at
     * the end of the log. The bytes never change afterwards, even if the log is truncated.
     */
    ByteBuffer read(long offset, int maxBytes);

    /** Drops everything from the batch that holds {@code offset} on, and raises the generation. */
    void truncateTo(long offset);

    /** The KRaftVersion and Voters records of the newest snapshot (or zero checkpoint), then of the log after it. */
    List<LoggedControl> membershipRecords();

    /** Null if there is none. The zero checkpoint does not count. */
    @Nullable
    LogPosition newestSnapshot();

    /** The oldest that the log continues, or null. The zero checkpoint does not count. */
    @Nullable
    LogPosition oldestSnapshot();

    /** Up to {@code maxBytes} of a snapshot's file, none at or past its end. Null if there is no such snapshot. */
    @Nullable
    SnapshotChunk readSnapshot(LogPosition snapshot, long position, int maxBytes);

    /**
     * Starts to receive a snapshot from the leader. Raft receives one at a time.
     *
     * @throws NoRoomException having started nothing
     */
    IncomingSnapshot receiveSnapshot(LogPosition snapshot);

    /** Part of a snapshot's file, cut anywhere. */
    record SnapshotChunk(long totalSize, long position, ByteBuffer bytes) {}

    /** A snapshot on its way in. Either {@link #install} or {@link #abandon} ends it. */
    interface IncomingSnapshot {
        /**
         * Adds the next part of the file.
         *
         * @throws NoRoomException having taken none of the bytes, which may be offered again
         */
        void append(ByteBuffer bytes);

        /**
         * Checks the snapshot, makes it durable, and durably replaces the whole log by an empty one that starts at the
         * snapshot's end. Raises the generation.
         *
         * @throws CorruptDataException having discarded the snapshot and left the log alone
         */
        void install();

        void abandon();
    }
}
