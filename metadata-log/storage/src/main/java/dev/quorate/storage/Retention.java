package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets go of files that the newest snapshot makes unnecessary: those past the limits, and those found damaged. A
 * running node holds its state in memory, so it heals rot by writing a snapshot beyond it, and needs no peer.
 */
final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    /** How long damage may wait for a snapshot. None comes if the damaged records have yet to commit. */
    private static final int HEALING_TICKS = 30_000 / MetadataLog.MAINTENANCE_INTERVAL_MS;

    /** A download that has been idle for this long has ended. */
    private static final int DOWNLOAD_IDLE_TICKS = 30_000 / MetadataLog.MAINTENANCE_INTERVAL_MS;
    /** Downloads that never end must not fill the disk. */
    private static final int MAX_REPRIEVE_TICKS = 3_600_000 / MetadataLog.MAINTENANCE_INTERVAL_MS;

    private final Layout layout;
    private final Segments segments;
    private final Snapshots snapshots;
    private final LogOptions options;
    private final Map<Path, Damage> damaged = new LinkedHashMap<>();
    private List<Path> retired = new ArrayList<>();
    /** Counted, since the wall clock may jump. */
    private int ticksWithDamage;

    private final Map<LogPosition, Long> downloadedAtTick = new HashMap<>();
    private long tick;
    private int reprieveTicks;

    Retention(Layout layout, Segments segments, Snapshots snapshots, LogOptions options) {
        this.layout = layout;
        this.segments = segments;
        this.snapshots = snapshots;
        this.options = options;
    }

    void report(Damage damage) {
        if (damaged.putIfAbsent(damage.file(), damage) == null) {
            LOG.warn("{}; setting the file aside as soon as a snapshot covers it", damage.describe());
        }
    }

    /** Takes in a new snapshot, which may have replaced a damaged one of the same name. */
    void add(Snapshot snapshot) {
        snapshots.add(snapshot);
        damaged.remove(layout.snapshot(snapshot.id()));
        dropSnapshotsBeforeLog();
    }

    void onDownload(LogPosition snapshot) {
        downloadedAtTick.put(snapshot, tick);
    }

    boolean isDamaged(Path file) {
        return damaged.containsKey(file);
    }

    /** The offset that a new snapshot must reach to heal all known damage, or -1 if none is needed. */
    long snapshotNeededAt() {
        if (damaged.isEmpty()) {
            return -1;
        }
        LogPosition covered = snapshots.covered();
        long needed = isDamaged(layout.snapshot(covered)) ? Math.max(covered.endOffset(), 1) : -1;
        for (Segment segment : segments.all()) {
            if (isDamaged(segment.file.path()) && segment.endOffset() > covered.endOffset()) {
                needed = Math.max(needed, segment.endOffset());
            }
        }
        return needed;
    }

    void enforce(long wallMs) {
        tick++;
        downloadedAtTick.values().removeIf(at -> tick - at > DOWNLOAD_IDLE_TICKS);
        if (!damaged.isEmpty()) {
            heal();
        }
        // With its only cover damaged, the log is all that a restart could use.
        boolean more = !isDamaged(layout.snapshot(snapshots.covered()));
        while (more) {
            more = dropOldestPastLimits(wallMs);
        }
    }

    private void heal() {
        if (snapshotNeededAt() < 0) {
            for (Segment segment : List.copyOf(segments.all())) {
                while (isDamaged(segment.file.path()) && segment != segments.last()) {
                    dropFirstSegment();
                }
            }
            for (Snapshot snapshot : List.copyOf(snapshots.all())) {
                if (isDamaged(layout.snapshot(snapshot.id()))) {
                    discard(snapshots.remove(snapshot));
                }
            }
            // What is left is in the active segment, which is about to roll, or in files that have gone since.
            damaged.keySet().retainAll(List.of(segments.last().file.path()));
        }
        if (damaged.isEmpty()) {
            ticksWithDamage = 0;
        } else if (++ticksWithDamage > HEALING_TICKS) {
            throw damaged.values().iterator().next().toException();
        }
    }

    private boolean dropOldestPastLimits(long wallMs) {
        List<Snapshot> kept = snapshots.all();
        int oldest = !kept.isEmpty() && kept.get(0).id().endOffset() == 0 ? 1 : 0;
        if (oldest == kept.size()) {
            return false;
        }
        Segment first = segments.first();
        if (first != segments.last()
                && first.endOffset() <= kept.get(oldest).id().endOffset()) {
            if (isPastLimits(first.lastTimestampMs(), wallMs)) {
                dropFirstSegment();
                return true;
            }
        } else if (oldest + 1 < kept.size() && isPastLimits(kept.get(oldest).timestampMs(), wallMs)) {
            // Over a slow link, each snapshot would otherwise be gone before it has arrived.
            if (downloadedAtTick.containsKey(kept.get(oldest).id()) && ++reprieveTicks <= MAX_REPRIEVE_TICKS) {
                return false;
            }
            reprieveTicks = 0;
            discard(snapshots.remove(kept.get(oldest)));
            return true;
        }
        return false;
    }

    private boolean isPastLimits(long timestampMs, long wallMs) {
        long bytes = segments.sizeInBytes() + snapshots.sizeInBytes();
        return (options.retentionBytes() >= 0 && bytes > options.retentionBytes())
                || (options.retentionMs() >= 0 && wallMs - timestampMs > options.retentionMs());
    }

    private void dropFirstSegment() {
        // Otherwise its records would be nowhere on this disk, and a restart could not rebuild the state.
        Invariant.check(
                segments.first().endOffset() <= snapshots.covered().endOffset(),
                "a segment goes only once a snapshot covers it");
        DiskFile file = segments.removeFirst().file;
        file.close();
        discard(file.path());
        dropSnapshotsBeforeLog();
    }

    /** The log no longer continues them. */
    void dropSnapshotsBeforeLog() {
        while (snapshots.all().size() > 1 && snapshots.all().get(0).id().endOffset() < segments.first().baseOffset) {
            discard(snapshots.remove(snapshots.all().get(0)));
        }
    }

    private void discard(Path file) {
        if (damaged.remove(file) != null) {
            layout.setAside(file);
            LOG.info("Set {} aside; the log is sound again from offset {}", file, segments.first().baseOffset);
        } else {
            retired.add(layout.retire(file));
        }
    }

    /** Deleting a large file can take tens of milliseconds, so it is left to the background. */
    @Nullable
    Runnable takeDeletions() {
        if (retired.isEmpty()) {
            return null;
        }
        List<Path> files = retired;
        retired = new ArrayList<>();
        return () -> files.forEach(layout.disk::delete);
    }
}
