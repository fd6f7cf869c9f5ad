package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.List;

/** The log, with what Raft knows about it: how much is durable, how much is committed, and who votes. */
final class Ledger {
    final RaftLog log;
    final MembershipLog memberships;
    private final Outbox outbox;
    private long durableOffset;
    private long committedOffset;
    private long highWatermark = -1;
    private long leaderHighWatermark = -1;
    private boolean caughtUp;

    Ledger(RaftLog log, VoterSet staticVoters, Outbox outbox) {
        this.log = log;
        this.outbox = outbox;
        memberships = new MembershipLog(staticVoters);
        loadFromLog();
    }

    private void loadFromLog() {
        LogPosition snapshot = log.newestSnapshot();
        // A node that forgot its commits in a restart would drop them for a leader that was put back from an old copy.
        committedOffset = Math.max(log.rememberedCommit(), snapshot == null ? 0 : snapshot.endOffset());
        Invariant.check(committedOffset <= log.endOffset(), "only records that the log holds count as committed");
        durableOffset = log.endOffset();
        memberships.reset(log.membershipRecords());
    }

    LogPosition end() {
        return new LogPosition(log.endOffset(), log.lastEpoch());
    }

    boolean isEmpty() {
        return log.endOffset() == 0;
    }

    long durableOffset() {
        return durableOffset;
    }

    boolean isDurable() {
        return durableOffset == log.endOffset();
    }

    LogPosition durableEnd() {
        return positionAt(durableOffset);
    }

    /** Whether a history that passes through this position cannot also hold all that is known to be committed. */
    boolean contradictsCommits(LogPosition position) {
        LogPosition committed = positionAt(committedOffset);
        return position.endOffset() == committedOffset
                ? position.epoch() != committed.epoch()
                : position.endOffset() < committedOffset || position.epoch() < committed.epoch();
    }

    private LogPosition positionAt(long endOffset) {
        int epoch = log.lastEpoch();
        LogPosition earlier = log.endOfEpoch(epoch - 1);
        while (earlier != null && earlier.endOffset() >= endOffset) {
            epoch = earlier.epoch();
            earlier = log.endOfEpoch(epoch - 1);
        }
        return endOffset == 0 ? LogPosition.ZERO : new LogPosition(endOffset, epoch);
    }

    /** What is known to be committed, from the disk even before any leader has spoken. */
    long committedOffset() {
        return committedOffset;
    }

    long highWatermark() {
        return highWatermark;
    }

    long leaderHighWatermark() {
        return leaderHighWatermark;
    }

    boolean hasCaughtUp() {
        return caughtUp;
    }

    Membership membership() {
        return memberships.latest();
    }

    boolean membershipIsCommitted() {
        return memberships.latestOffset() < committedOffset;
    }

    void onSynced(long endOffset, long generation) {
        // After a truncation the same offsets hold other records, which that sync did not cover.
        if (generation == log.generation()) {
            Invariant.check(endOffset <= log.endOffset(), "a sync covers only what was appended");
            durableOffset = Math.max(durableOffset, endOffset);
        }
    }

    /** Returns the batch's end offset. */
    long appendControl(int epoch, long wallMs, List<ControlRecord> records) {
        Batch batch = log.appendControl(epoch, wallMs, records);
        noteControlRecords(batch);
        return batch.endOffset();
    }

    void appendFetched(int leaderEpoch, ByteBuffer batches) {
        for (Batch batch : log.appendAsFollower(leaderEpoch, batches)) {
            noteControlRecords(batch);
        }
    }

    private void noteControlRecords(Batch batch) {
        List<ControlRecord> records = batch.controlRecords();
        for (int i = 0; i < records.size(); i++) {
            memberships.append(batch.baseOffset() + i, records.get(i));
        }
    }

    void truncateTo(long offset) {
        Invariant.check(offset >= committedOffset, "committed records are never truncated");
        log.truncateTo(offset);
        durableOffset = Math.min(durableOffset, log.endOffset());
        memberships.truncateTo(log.endOffset());
    }

    void install(RaftLog.IncomingSnapshot incoming, LogPosition snapshot) {
        Invariant.check(snapshot.endOffset() >= committedOffset, "a snapshot never takes back a commit");
        incoming.install();
        loadFromLog();
        outbox.snapshotInstalled(snapshot);
    }

    /** Takes a leader's high watermark. The caller vouches that the whole local log is a prefix of that leader's. */
    void commitUpTo(long stated) {
        leaderHighWatermark = Math.max(leaderHighWatermark, stated);
        committedOffset = Math.max(committedOffset, Math.min(stated, log.endOffset()));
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
