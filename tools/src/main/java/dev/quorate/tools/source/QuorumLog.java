package dev.quorate.tools.source;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.storage.RecordBatch;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A cursor over the committed log of a live quorum. */
final class QuorumLog implements LogFeed {
    private static final long COMMIT_WAIT_NANOS = 5_000_000;
    private static final int WAIT_MS = 500;

    private final LeaderFetcher leader;
    private LogPosition position;
    private long highWatermark = -1;

    QuorumLog(LeaderFetcher leader, LogPosition start) {
        this.leader = leader;
        this.position = start;
    }

    @Override
    public long endOffset() {
        return leader.committedEnd();
    }

    @Override
    public List<RecordBatch> next() {
        return leader.retry(() -> {
            List<RecordBatch> batches = advanceOverCommitted(fetch());
            return batches.isEmpty() ? null : batches;
        });
    }

    private List<RecordBatch> fetch() {
        RaftResponse.Fetch response = leader.fetch(position, highWatermark, WAIT_MS);
        if (response.fetched() instanceof Fetched.Snapshot && position.endOffset() > response.logStartOffset()) {
            // Kafka serves no one whose last epoch is older than its oldest snapshot's, even if it has the records.
            response = leader.fetch(new LogPosition(position.endOffset(), leader.epoch()), highWatermark, WAIT_MS);
        }
        if (response.fetched() instanceof Fetched.Records records) {
            highWatermark = Math.max(highWatermark, response.highWatermark());
            return RecordBatch.split(records.batches());
        }
        if (response.fetched() instanceof Fetched.Diverging) {
            throw new CommandException("The leader's log does not hold offset " + (position.endOffset() - 1)
                    + " in epoch " + position.epoch() + ", so the quorum was restored or recovered. Start again.");
        }
        if (position.endOffset() == 0 && response.logStartOffset() == 0) {
            // The first snapshot came after the cursor was placed. Offset 0 is an election, and no metadata.
            position = new LogPosition(1, leader.epoch());
            return List.of();
        }
        throw new LogGapException(position.endOffset());
    }

    /** Uncommitted batches are dropped and fetched again, so that the cursor never has to go back. */
    private List<RecordBatch> advanceOverCommitted(List<RecordBatch> fetched) {
        var committed = new ArrayList<RecordBatch>();
        for (RecordBatch batch : fetched) {
            if (batch.endOffset() <= highWatermark) {
                committed.add(batch);
                position = new LogPosition(batch.endOffset(), batch.epoch());
            }
        }
        if (committed.isEmpty() && !fetched.isEmpty()) {
            LockSupport.parkNanos(COMMIT_WAIT_NANOS);
        }
        return committed;
    }
}
