package dev.quorate.raft.state;

import dev.quorate.raft.Batch;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.Outbox;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.VoterSet;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log, with what Raft knows about it: how much is durable, how much is committed, and who votes. */
public final class ReplicatedLog {
    private final RaftLog storage;
    private final MembershipLog memberships;
    private final Outbox outbox;
    private long durableOffset;
    private long committedOffset;
    private long highWatermark = -1;
    private long leaderHighWatermark = -1;
    private boolean caughtUp;

    public ReplicatedLog(RaftLog storage, VoterSet staticVoters, Outbox outbox) {
        this.storage = storage;
        this.outbox = outbox;
        memberships = new MembershipLog(staticVoters);
        loadFromLog();
    }

    private void loadFromLog() {
        LogPosition snapshot = storage.newestSnapshot();
        // A node that forgot its commits in a restart would drop them for a leader that was put back from an old copy.
        committedOffset = Math.max(storage.rememberedCommit(), snapshot == null ? 0 : snapshot.endOffset());
        Invariant.check(committedOffset <= storage.endOffset(), "only records that the log holds count as committed");
        durableOffset = storage.endOffset();
        memberships.reset(storage.membershipRecords());
    }

    public LogPosition end() {
        return new LogPosition(storage.endOffset(), storage.lastEpoch());
    }

    public long endOffset() {
        return storage.endOffset();
    }

    /** As {@link RaftLog#endOfEpoch}. */
    public @Nullable LogPosition endOfEpoch(int epoch) {
        return storage.endOfEpoch(epoch);
    }

    public boolean isEmpty() {
        return storage.endOffset() == 0;
    }

    public long durableOffset() {
        return durableOffset;
    }

    public boolean isDurable() {
        return durableOffset == storage.endOffset();
    }

    public LogPosition durableEnd() {
        return positionAt(durableOffset);
    }

    /** Whether a history that passes through this position cannot also hold all that is known to be committed. */
    public boolean contradictsCommits(LogPosition position) {
        LogPosition committed = positionAt(committedOffset);
        return position.endOffset() == committedOffset
                ? position.epoch() != committed.epoch()
                : position.endOffset() < committedOffset || position.epoch() < committed.epoch();
    }

    private LogPosition positionAt(long endOffset) {
        int epoch = storage.lastEpoch();
        LogPosition earlier = storage.endOfEpoch(epoch - 1);
        while (earlier != null && earlier.endOffset() >= endOffset) {
            epoch = earlier.epoch();
            earlier = storage.endOfEpoch(epoch - 1);
        }
        return endOffset == 0 ? LogPosition.ZERO : new LogPosition(endOffset, epoch);
    }

    /** What is known to be committed, from the disk even before any leader has spoken. */
    public long committedOffset() {
        return committedOffset;
    }

    public long highWatermark() {
        return highWatermark;
    }

    public long leaderHighWatermark() {
        return leaderHighWatermark;
    }

    public boolean hasCaughtUp() {
        return caughtUp;
    }

    public Membership membership() {
        return memberships.latest();
    }

    /** The membership in force after the records below this offset. */
    public Membership membershipAt(long endOffset) {
        return memberships.at(endOffset);
    }

    /** The offset of the record that set the membership, or -1 if it comes from the settings or from formatting. */
    public long membershipOffset() {
        return memberships.latestOffset();
    }

    public boolean membershipIsCommitted() {
        return memberships.latestOffset() < committedOffset;
    }

    public void onSynced(long endOffset, long generation) {
        // After a truncation the same offsets hold other records, which that sync did not cover. If it counted, this
        // node would acknowledge records that a power cut can still take from it.
        if (generation == storage.generation()) {
            Invariant.check(endOffset <= storage.endOffset(), "a sync covers only what was appended");
            durableOffset = Math.max(durableOffset, endOffset);
        }
    }

    /** Returns the batch's end offset. */
    public long appendData(int epoch, ByteBuffer batch) {
        return storage.appendAsLeader(epoch, batch).endOffset();
    }

    /** Returns the batch's end offset. */
    public long appendControl(int epoch, long wallMs, List<ControlRecord> records) {
        Batch batch = storage.appendControl(epoch, wallMs, records);
        noteControlRecords(batch);
        return batch.endOffset();
    }

    public void appendFetched(int leaderEpoch, ByteBuffer batches) {
        for (Batch batch : storage.appendAsFollower(leaderEpoch, batches)) {
            noteControlRecords(batch);
        }
    }

    private void noteControlRecords(Batch batch) {
        List<ControlRecord> records = batch.controlRecords();
        for (int i = 0; i < records.size(); i++) {
            memberships.append(batch.baseOffset() + i, records.get(i));
        }
    }

    public void truncateTo(long offset) {
        Invariant.check(offset >= committedOffset, "committed records are never truncated");
        storage.truncateTo(offset);
        durableOffset = Math.min(durableOffset, storage.endOffset());
        memberships.truncateTo(storage.endOffset());
    }

    public RaftLog.IncomingSnapshot receiveSnapshot(LogPosition snapshot) {
        return storage.receiveSnapshot(snapshot);
    }

    public void install(RaftLog.IncomingSnapshot incoming, LogPosition snapshot) {
        Invariant.check(snapshot.endOffset() >= committedOffset, "a snapshot never takes back a commit");
        incoming.install();
        loadFromLog();
        outbox.snapshotInstalled(snapshot);
    }

    /**
     * Takes a leader's high watermark. The caller must know that the whole local log is a prefix of that leader's.
     * Otherwise the offsets below it could hold a deposed leader's records, and this node would apply them.
     */
    public void commitUpTo(long stated) {
        leaderHighWatermark = Math.max(leaderHighWatermark, stated);
        committedOffset = Math.max(committedOffset, Math.min(stated, storage.endOffset()));
        if (committedOffset > highWatermark) {
            highWatermark = committedOffset;
            outbox.highWatermarkMoved(highWatermark);
        }
        if (!caughtUp && highWatermark >= stated) {
            caughtUp = true;
            outbox.caughtUp(highWatermark);
        }
    }
}
