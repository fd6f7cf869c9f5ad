package dev.quorate.raft.replication;

import dev.quorate.raft.history.HistoryNaming;
import dev.quorate.raft.history.LocalHistory;
import dev.quorate.raft.state.Invariant;
import dev.quorate.raft.state.ReplicatedLog;

/** Decides, on the leader, what is committed. */
final class HighWatermark {
    private final ReplicatedLog log;
    private final LocalHistory history;
    private final ProgressTracker tracker;
    private final HistoryNaming naming;
    private final long epochStartOffset;
    private long offset = -1;

    HighWatermark(
            ReplicatedLog log,
            LocalHistory history,
            ProgressTracker tracker,
            HistoryNaming naming,
            long epochStartOffset) {
        this.log = log;
        this.history = history;
        this.tracker = tracker;
        this.naming = naming;
        this.epochStartOffset = epochStartOffset;
    }

    /** -1 until a record of this epoch has committed. */
    long offset() {
        return offset;
    }

    /** Returns whether it has moved. */
    boolean advance() {
        // The leader's own copy must be durable too, whoever else has one. Otherwise it would apply and acknowledge
        // records that a restart takes from it.
        long durable = log.durableOffset();
        tracker.own().endOffset = durable;
        long replicated = Math.min(durable, tracker.majorityEndOffset());
        // A record on a majority can still be overwritten if it is from an older epoch, because a candidate that lacks
        // it may hold a later one and win (figure 8 of the Raft paper). So only a record of this epoch commits by
        // count, and takes all before it along.
        if (replicated <= epochStartOffset || replicated <= offset) {
            return false;
        }
        if (offset < 0) {
            history.adopt(history.id(), /* hasCommitted= */ true);
            naming.nameIfAllHaveSpoken();
        }
        Invariant.check(replicated >= log.committedOffset(), "a leader's log holds every earlier commit");
        offset = replicated;
        log.commitUpTo(replicated);
        return true;
    }
}
