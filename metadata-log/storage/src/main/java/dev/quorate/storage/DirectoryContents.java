package dev.quorate.storage;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a directory holds, and whether anything is missing that this node may have acknowledged. It changes nothing:
 * recovery, verification and read-only access all start from it.
 */
final class DirectoryContents implements AutoCloseable {
    private static final int HEADER_READ = 4096;

    private final Layout layout;
    private final StoredState state;
    private final FolderListing listing;
    private final List<Damage> damagedSnapshots = new ArrayList<>();
    private final Snapshots snapshots;
    private final boolean kafkaHasRun;
    private final @Nullable LogPosition mark;
    private final int highestEpoch;
    private LogPosition newestDamagedSnapshot = LogPosition.ZERO;
    private LogScan scan;
    private @Nullable Damage loss;

    DirectoryContents(Layout layout, Disk.Access access, StoredState state) {
        this.layout = layout;
        this.state = state;
        listing = state.listing;
        mark = listing.mark == null ? null : listing.mark.position();
        kafkaHasRun = listing.kafkaHasRun;
        snapshots = new Snapshots(layout, soundSnapshots(listing.snapshotIds));
        ElectionState election = state.election();
        // An epoch is stored before any record of it is written, so a batch of a higher one has a flipped bit.
        // Believed, it would make this log look the most recent in an election.
        highestEpoch =
                election == null ? Integer.MAX_VALUE : Math.max(election.epoch(), mark == null ? 0 : mark.epoch());
        scan = scan(access, -1);
        loss = findLoss();
        if (loss != null && scan.suspectOffset >= 0) {
            scan.segments.close();
            scan = scan(access, scan.suspectOffset);
            loss = Objects.requireNonNullElse(findLoss(), loss);
        } else if (loss != null && scan.unvouchedOffset() >= 0) {
            // With a wrong epoch it could pass for the leader's batch at that offset. The repair fetches it again.
            scan.segments.close();
            scan = scan(access, scan.unvouchedOffset());
        }
    }

    /** Checks snapshots in full, newest first, until one is sound. Of the older ones it reads only the header. */
    private List<Snapshot> soundSnapshots(List<LogPosition> oldestFirst) {
        List<Snapshot> sound = new ArrayList<>();
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            LogPosition id = oldestFirst.get(i);
            try (DiskFile file = layout.disk.open(layout.snapshot(id), Disk.Access.READ)) {
                // The zero checkpoint is about to be read for its bootstrap records.
                boolean inFull = sound.isEmpty() || id.endOffset() == 0;
                SnapshotScanner scanner = new SnapshotScanner(file, id, inFull ? BatchScanner.LARGE_READ : HEADER_READ);
                Damage damage = scanner.next() && inFull ? scanner.checkToEnd() : scanner.damage();
                if (damage == null) {
                    sound.add(0, scanner.snapshot());
                } else {
                    newestDamagedSnapshot = damagedSnapshots.isEmpty() ? id : newestDamagedSnapshot;
                    damagedSnapshots.add(damage);
                }
            }
        }
        return sound;
    }

    /** Until it has seen a commit, a node may still hold the record of a founder that failed. */
    private int firstEpoch() {
        History history = state.history();
        DurableMark.Reading reading = listing.mark;
        return history == null || reading == null || reading.committed() <= 0 || kafkaHasRun
                ? 0
                : History.firstEpochOf(history.id());
    }

    private LogScan scan(Disk.Access access, long suspectOffset) {
        LogPosition exactMark = kafkaHasRun || !markIsBeyondSnapshot() ? null : mark;
        long tornFrom = mark == null || kafkaHasRun ? Long.MAX_VALUE : mark.endOffset();
        LogScan fresh = new LogScan(
                layout,
                new LogScan.Evidence(snapshots, exactMark, tornFrom, firstEpoch(), highestEpoch, suspectOffset));
        try {
            fresh.scan(listing.segmentOffsets, access);
            return fresh;
        } catch (StorageException e) {
            fresh.segments.close();
            throw e;
        }
    }

    private boolean markIsBeyondSnapshot() {
        return mark != null && DurableMark.isBeyond(mark, snapshots.covered());
    }

    /**
     * Tells damage from a torn write. Missing a loss lets the node vote with a log that is shorter than the one it
     * acknowledged, and so elect a leader that lacks committed records. Seeing one in a torn write puts every voter
     * into repair after a power cut, with no leader to repair from.
     */
    private @Nullable Damage findLoss() {
        Damage damage = scan.damage;
        // Retention deletes only what a snapshot covers, so no crash leaves a gap before the log.
        if (!scan.segments.isEmpty()
                && scan.segments.first().baseOffset > snapshots.covered().endOffset()) {
            Segment first = scan.segments.first();
            return damagedSnapshots.isEmpty()
                    ? new Damage(
                            first.file.path(),
                            0,
                            first.baseOffset,
                            "no snapshot or segment holds the records before it")
                    : damagedSnapshots.get(0);
        }
        // A segment is synced before the next one exists, so only the last can end in a torn write.
        if (damage != null && !scan.unreachable.isEmpty()) {
            return damage;
        }
        // All below the mark was synced, so no power cut can have torn it.
        if (mark != null
                && markIsBeyondSnapshot()
                && !(continuesSnapshot() && scan.holds(mark))
                && !kafkaReplaced(mark)) {
            return damage != null ? damage : missing(mark);
        }
        // With no mark to go by, a sound batch beyond the bad one is the sign that the write was finished.
        if (damage != null
                && (mark == null || kafkaHasRun)
                && BatchScanner.soundBatchFollows(scan.segments.last().file, damage)) {
            return damage;
        }
        // A snapshot gets its name only once it is synced, so the node held, and may have acknowledged, all that it
        // covers.
        if (newestDamagedSnapshot.endOffset() > end().endOffset()) {
            return damagedSnapshots.get(0);
        }
        if (kafkaHasRun) {
            String missing = listing.missingFromKafkasLog(scan.segments, snapshots.covered());
            return missing == null ? null : new Damage(layout.folder, 0, -1, missing);
        }
        // Without a mark, a log that has lost its end looks the same as a whole one.
        return mark != null || hasNeverRun()
                ? null
                : new Damage(
                        layout.durableMark(),
                        0,
                        -1,
                        "it is missing or unreadable, so nothing shows that the log is whole");
    }

    /** Whether the directory is as formatting left it, or as a first start left it that ended before it made the mark. */
    private boolean hasNeverRun() {
        LogPosition covered = snapshots.covered();
        if (listing.hasAny(layout.durableMark()) || !end().equals(covered) || scan.damage != null) {
            return false;
        }
        ElectionState election = state.election();
        if (election != null) {
            // Nobody leads a seed's epoch, so a node that has acknowledged anything since is in a later one.
            return election.equals(ElectionState.unattached(covered.epoch()));
        }
        return covered.endOffset() == 0
                && (state.hasSlots || (listing.segmentOffsets.isEmpty() && !listing.hasAny(layout.history())));
    }

    /**
     * The furthest position that the log can have acknowledged, or null if that is unknown. The mark is written before
     * each acknowledgement, so it lags only after a power cut, and the sound batches beyond it then show by how much.
     */
    @Nullable
    LogPosition ceiling() {
        DurableMark.Reading reading = listing.mark;
        // An unreadable slot may have been the newest, and Kafka appends without moving the mark. A ceiling taken from
        // either could be too low, and let the node vote for a log that lacks what it acknowledged.
        if (reading == null || !reading.whole() || kafkaHasRun) {
            return null;
        }
        LogPosition ceiling = greater(greater(reading.position(), end()), newestDamagedSnapshot);
        for (long baseOffset : listing.segmentOffsets) {
            try (DiskFile file = layout.disk.open(layout.segment(baseOffset), Disk.Access.READ)) {
                BatchesPastDamage sound = new BatchesPastDamage(file, 0, baseOffset);
                for (BatchScanner batch = sound.next(); batch != null; batch = sound.next()) {
                    if (batch.endOffset() > reading.position().endOffset()) {
                        // No checksum covers the epoch, which can be neither below an earlier one nor above the node's.
                        int epoch = Math.max(ceiling.epoch(), Math.min(batch.epoch(), highestEpoch));
                        ceiling = greater(ceiling, new LogPosition(batch.endOffset(), epoch));
                    }
                }
            }
        }
        return ceiling;
    }

    private static LogPosition greater(LogPosition one, LogPosition other) {
        return one.compareTo(other) >= 0 ? one : other;
    }

    /**
     * An offset below which the usable log is known to be committed. One that was too high would let the node publish
     * records that a leader may still overrule.
     */
    long committed() {
        DurableMark.Reading reading = listing.mark;
        if (reading == null || !continuesSnapshot()) {
            return 0;
        }
        // Two logs that share a record of one epoch agree up to it. Any other log may be an old copy, or Kafka's.
        long shared = Math.min(end().endOffset(), reading.position().endOffset());
        return scan.holds(new LogPosition(shared, reading.position().epoch()))
                ? Math.min(shared, reading.committed())
                : 0;
    }

    /** Stock Kafka keeps no mark, and may since have truncated below ours in favour of a later leader's batches. */
    private boolean kafkaReplaced(LogPosition mark) {
        return kafkaHasRun && continuesSnapshot() && end().epoch() > mark.epoch();
    }

    private Damage missing(LogPosition mark) {
        String cause = "records that were synced, up to offset " + mark.endOffset() + " of epoch " + mark.epoch()
                + ", are gone";
        if (scan.segments.isEmpty()) {
            return new Damage(layout.folder, 0, end().endOffset(), cause);
        }
        Segment last = scan.segments.last();
        return new Damage(last.file.path(), last.size(), last.endOffset(), cause);
    }

    /** If not, the segments are of no use: a snapshot from the leader overtook them, or their snapshot is lost. */
    boolean continuesSnapshot() {
        return scan.holds(snapshots.covered());
    }

    /** The end of what can be used. */
    LogPosition end() {
        return continuesSnapshot()
                ? new LogPosition(scan.segments.last().endOffset(), scan.segments.epochs.last())
                : snapshots.covered();
    }

    /** The damage that may have cost acknowledged records, or null. Any other is a torn write or is covered. */
    @Nullable
    Damage loss() {
        return loss;
    }

    @Nullable
    LogPosition mark() {
        return mark;
    }

    /** Whether stock Kafka has opened the directory since we last did. */
    boolean kafkaHasRun() {
        return kafkaHasRun;
    }

    LogScan scan() {
        return scan;
    }

    Segments segments() {
        return scan.segments;
    }

    Snapshots snapshots() {
        return snapshots;
    }

    List<Damage> damagedSnapshots() {
        return damagedSnapshots;
    }

    List<LoggedControl> membershipInLog() {
        return scan.membership;
    }

    boolean holdsMetadata() {
        return scan.sawData || snapshots.covered().endOffset() > 0;
    }

    @Override
    public void close() {
        scan.segments.close();
    }
}
