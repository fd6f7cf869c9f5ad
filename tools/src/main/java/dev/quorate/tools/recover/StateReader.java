package dev.quorate.tools.recover;

import dev.quorate.node.loop.Clock;
import dev.quorate.node.replica.Committed;
import dev.quorate.node.replica.LogReplay;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.source.QuorumImage;
import dev.quorate.tools.source.QuorumLog;
import java.time.Instant;
import java.util.List;

/** Replays a log up to a moment. The state never includes part of a batch or of a transaction. */
public final class StateReader {
    private static final int READ_BYTES = 1024 * 1024;
    private static final int WAIT_MS = 200;
    private static final String LABEL = "Reading the metadata log";

    private final Moment moment;
    private LogReplay replay = new LogReplay(Committed.NOTHING);
    private Committed state = Committed.NOTHING;
    private boolean arrived;

    private StateReader(Moment moment) {
        this.moment = moment;
    }

    /** The end of a directory's log may not have committed. */
    public static Committed ofDirectory(ReadOnlyDirectory directory, Moment moment, Terminal terminal) {
        var reader = new StateReader(moment);
        reader.startIn(directory);
        long end = directory.end().endOffset();
        try (var progress = terminal.progress(LABEL, end - reader.offset())) {
            while (!reader.arrived && reader.offset() < end) {
                long before = reader.offset();
                directory.batches(before, end, READ_BYTES).forEach(reader::apply);
                progress.advance(reader.offset() - before);
            }
        }
        return reader.result();
    }

    /** Only committed records count. At {@link Moment#END} they include all that was acknowledged before the call. */
    public static Committed ofQuorum(ClusterClient client, Moment moment, Terminal terminal) {
        if (moment.equals(Moment.END)) {
            return QuorumImage.read(client, terminal);
        }
        var reader = new StateReader(moment);
        var log = new QuorumLog(client, LogPosition.ZERO);
        long lastAdvanceMs = Clock.SYSTEM.monotonicMs();
        try (var progress = terminal.progress(LABEL, log.highWatermark())) {
            while (!reader.arrived && (log.highWatermark() <= 0 || reader.offset() < log.highWatermark())) {
                long before = reader.offset();
                reader.apply(log.next(WAIT_MS));
                progress.advance(reader.offset() - before);
                if (reader.offset() > before) {
                    lastAdvanceMs = Clock.SYSTEM.monotonicMs();
                } else if (Clock.SYSTEM.monotonicMs() - lastAdvanceMs > client.timeoutMs()) {
                    throw new CommandException("The leader serves nothing past offset " + before
                            + ". Run 'quorate metadata-quorum health' to see why.");
                }
            }
        }
        return reader.result();
    }

    private void startIn(ReadOnlyDirectory directory) {
        List<Snapshot> snapshots = directory.snapshots();
        for (int i = snapshots.size() - 1; i >= 0; i--) {
            Snapshot snapshot = snapshots.get(i);
            if (moment.covers(snapshot.id().endOffset(), snapshot.timestampMs())) {
                startFrom(directory.openSnapshot(snapshot.id()));
                return;
            }
        }
        if (directory.startOffset() > 0 && !snapshots.isEmpty()) {
            Snapshot oldest = snapshots.get(0);
            throw new CommandException(directory.path() + " reaches back only to "
                    + place(oldest.id().endOffset(), oldest.timestampMs()) + ". Choose that or later.");
        }
    }

    private void startFrom(SnapshotReader snapshot) {
        try (snapshot) {
            state = LogReplay.load(snapshot);
        }
        replay = new LogReplay(state);
    }

    private void apply(QuorumLog.Step step) {
        if (step instanceof QuorumLog.Step.Batches fetched) {
            fetched.batches().forEach(this::apply);
            return;
        }
        startFrom(((QuorumLog.Step.Restart) step).snapshot());
        if (!moment.covers(state.endOffset(), state.timestampMs())) {
            throw new CommandException("The leader serves its log only from "
                    + place(state.endOffset(), state.timestampMs())
                    + ". Choose that or later, or read a controller's directory, which may reach further back.");
        }
    }

    private void apply(RecordBatch batch) {
        arrived |= !moment.covers(batch.endOffset(), batch.timestampMs());
        if (!arrived) {
            replay.apply(batch);
            state = replay.visible();
        }
    }

    private long offset() {
        return replay.endOffset();
    }

    private Committed result() {
        if (!arrived && moment.isOffset() && moment.offset() >= offset()) {
            throw new CommandException("The log ends at offset " + (offset() - 1) + ", before " + moment.offset()
                    + ". Choose an offset that it holds.");
        }
        return state;
    }

    /** Names the last record before that end. */
    static String place(long endOffset, long timestampMs) {
        return "offset " + (endOffset - 1) + " (" + Instant.ofEpochMilli(timestampMs) + ")";
    }
}
