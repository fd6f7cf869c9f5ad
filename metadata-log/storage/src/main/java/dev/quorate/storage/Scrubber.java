package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Decides which file to check next: every segment and snapshot in turn, then a rest. */
final class Scrubber {
    private static final long UNSCHEDULED = Long.MIN_VALUE;

    private final Layout layout;
    private final Segments segments;
    private final Snapshots snapshots;
    private final long intervalMs;
    private final ArrayDeque<Segment> segmentsLeft = new ArrayDeque<>();
    private final ArrayDeque<LogPosition> snapshotsLeft = new ArrayDeque<>();
    private @Nullable FileScrub current;
    private long currentGeneration;
    private long nextPassMs = UNSCHEDULED;

    Scrubber(Layout layout, Segments segments, Snapshots snapshots, long intervalMs) {
        this.layout = layout;
        this.segments = segments;
        this.snapshots = snapshots;
        this.intervalMs = intervalMs;
    }

    /** A peer that finds this snapshot damaged can only ask again, so it is checked out of turn. */
    void checkSoon(LogPosition snapshot) {
        if (!snapshotsLeft.contains(snapshot)) {
            snapshotsLeft.addFirst(snapshot);
        }
    }

    /** What a check that has just ended found. After a truncation the file may rightly differ, so nothing counts. */
    @Nullable
    Damage collect(long generation) {
        FileScrub scrub = current;
        if (scrub == null || scrub.isRunning() || !scrub.isDone()) {
            return null;
        }
        close();
        return generation == currentGeneration ? scrub.damage() : null;
    }

    @Nullable
    Runnable nextStep(long wallMs, long generation) {
        if (current == null) {
            current = nextFile(wallMs);
            currentGeneration = generation;
        }
        return current == null || current.isRunning() || current.isDone() ? null : current.nextStep();
    }

    private @Nullable FileScrub nextFile(long wallMs) {
        if (nextPassMs != UNSCHEDULED && wallMs >= nextPassMs) {
            nextPassMs = UNSCHEDULED;
            segmentsLeft.addAll(segments.all());
            for (Snapshot snapshot : snapshots.all()) {
                checkSoon(snapshot.id());
            }
        }
        for (LogPosition id = snapshotsLeft.poll(); id != null; id = snapshotsLeft.poll()) {
            if (snapshots.find(id) != null) {
                return new FileScrub(layout, id);
            }
        }
        for (Segment segment = segmentsLeft.poll(); segment != null; segment = segmentsLeft.poll()) {
            if (segments.all().contains(segment)) {
                return new FileScrub(layout.disk, segment, segments.epochs);
            }
        }
        if (nextPassMs == UNSCHEDULED) {
            nextPassMs = wallMs + intervalMs;
        }
        return null;
    }

    void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }
}
