package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Changes the segment files, in an order that a crash at any step cannot make look like damage: a segment is synced
 * before the next exists, the mark comes down before the log does, and segments go newest first.
 */
final class LogWriter {
    private final Layout layout;
    private final Segments segments;
    private final DurableMark mark;
    private final LogOptions options;
    private final SegmentAppender appender = new SegmentAppender();

    /** Files that left the log while a sync may have been using them. */
    private final List<DiskFile> closeAfterSync = new ArrayList<>();

    private @Nullable SyncJob inFlight;
    private long generation;
    private boolean segmentSyncDue;
    private boolean rollDue;

    LogWriter(Layout layout, Segments segments, DurableMark mark, LogOptions options) {
        this.layout = layout;
        this.segments = segments;
        this.mark = mark;
        this.options = options;
    }

    DurableMark mark() {
        return mark;
    }

    long generation() {
        return generation;
    }

    long writtenOffset() {
        return segments.last().endOffset();
    }

    private LogPosition writtenEnd() {
        return positionAt(writtenOffset());
    }

    private LogPosition positionAt(long offset) {
        return new LogPosition(offset, segments.epochs.at(offset - 1));
    }

    void write(List<RecordBatch> batches) {
        if (inFlight == null && (rollDue || segments.last().size() >= options.rollBytes())) {
            roll();
        }
        if (!batches.isEmpty()) {
            Invariant.check(batches.get(0).baseOffset() == writtenOffset(), "a write continues the newest segment");
            appender.append(segments.last(), batches);
            segmentSyncDue = true;
        }
    }

    boolean isSyncing() {
        return inFlight != null;
    }

    @Nullable
    SyncJob startSync() {
        if (segmentSyncDue) {
            inFlight = new SyncJob(segments.last().file, writtenEnd(), generation);
            segmentSyncDue = false;
        }
        return inFlight;
    }

    void finishSync(SyncJob job) {
        Invariant.check(job == inFlight && job.succeeded(), "only the sync in flight ends, and only once it has run");
        inFlight = null;
        // After a truncation, other records may lie below the offset that this sync began with, and it has not covered
        // them. With the mark above them, a power cut that tore them would pass for damage.
        if (job.generation() == generation) {
            Invariant.check(job.endOffset() <= writtenOffset(), "the mark never passes what has been written");
            mark.raise(job.end());
        }
        closeUnusedFiles();
    }

    void tick(long wallMs) {
        Segment active = segments.last();
        appender.tick(active);
        rollDue |= active.size() > 0 && wallMs - active.firstTimestampMs() >= options.segmentMs();
    }

    void rollSoon() {
        rollDue = true;
    }

    private void roll() {
        if (segments.last().size() > 0) {
            // A start takes a bad end of any segment but the last for damage. So padding and unsynced bytes must be
            // gone from this one before the next exists.
            seal();
            segments.start(layout, writtenOffset());
        }
        rollDue = false;
    }

    /** Leaves the active segment exact and durable, and the mark at its end. */
    void seal() {
        appender.trim(segments.last());
        segments.last().file.sync();
        mark.raise(writtenEnd());
        mark.sync();
    }

    /** Drops what has been written from the batch that holds this offset on. */
    void truncateTo(long offset) {
        newGeneration();
        if (offset >= writtenOffset()) {
            return;
        }
        Segment segment = segments.holding(offset);
        BatchScanner cut = segment.scanFrom(offset, 0);
        do {
            if (!cut.next()) {
                throw Objects.requireNonNull(cut.damage()).toException();
            }
        } while (cut.endOffset() <= offset);
        Invariant.check(cut.baseOffset() >= mark.committed(), "committed records are never truncated");
        // The mark comes down first. After a crash in between, a mark above the log would say that acknowledged records
        // are lost, and the node would repair itself for nothing.
        if (mark.position().endOffset() > cut.baseOffset()) {
            lowerMarkTo(cut.baseOffset());
        }
        // Newest first, and each durably, so that a crash leaves a shorter log and never one with a gap.
        while (segments.last() != segment) {
            deleteLast();
        }
        segment.shorten(cut.position(), cut.baseOffset());
        appender.trim(segment);
        // Otherwise a power cut could mix the old batches with those written over them.
        segment.file.sync();
    }

    /** Replaces the whole log by an empty one at the end of the snapshot that {@code publish} makes durable. */
    void restartAt(LogPosition snapshot, Runnable publish) {
        newGeneration();
        if (DurableMark.isBeyond(mark.position(), snapshot)) {
            lowerMarkTo(snapshot.endOffset());
        }
        // The snapshot is durable before any segment goes. A crash in between would otherwise leave neither, and the
        // node would have lost committed records.
        publish.run();
        while (!segments.isEmpty()) {
            deleteLast();
        }
        segments.epochs.restart(snapshot);
        segments.start(layout, snapshot.endOffset());
        appender.trim(segments.last());
        mark.reset(snapshot);
    }

    private void lowerMarkTo(long offset) {
        mark.reset(positionAt(offset));
    }

    /**
     * Raft discards a sync of the old generation. Without one of the new, what survived the cut might never be
     * acknowledged.
     */
    private void newGeneration() {
        generation++;
        segmentSyncDue = true;
    }

    private void deleteLast() {
        DiskFile file = segments.removeLast().file;
        closeAfterSync.add(file);
        layout.disk.delete(file.path());
        layout.disk.syncDirectory(layout.folder);
        if (inFlight == null) {
            closeUnusedFiles();
        }
    }

    private void closeUnusedFiles() {
        while (!closeAfterSync.isEmpty()) {
            closeAfterSync.remove(closeAfterSync.size() - 1).close();
        }
    }

    void close() {
        closeUnusedFiles();
        segments.close();
        mark.close();
    }
}
