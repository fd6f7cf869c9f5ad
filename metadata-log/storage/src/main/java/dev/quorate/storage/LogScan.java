package dev.quorate.storage;

import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads every segment, and finds the unbroken, sound run of batches that is to be the log. It changes nothing. */
final class LogScan {
    /**
     * What is known from outside the segments.
     *
     * @param mark a position that the log must agree with, if it gets that far
     * @param tornFrom the offset from which damage may be an unfinished write
     * @param firstEpoch of the batch at offset 0, which has no earlier one to vouch for it; 0 if unknown
     * @param highestEpoch that this node has entered
     * @param suspectOffset of a batch whose epoch an earlier scan put in doubt, or -1
     */
    record Evidence(
            Snapshots snapshots,
            @Nullable LogPosition mark,
            long tornFrom,
            int firstEpoch,
            int highestEpoch,
            long suspectOffset) {}

    final Segments segments = new Segments();
    final List<LoggedControl> membership = new ArrayList<>();

    /** Segments before a break that the snapshot covers, and the damage that made such breaks. */
    final List<Path> superseded = new ArrayList<>();

    final List<Damage> coveredDamage = new ArrayList<>();

    /** Segments after {@link #damage}. */
    final List<Path> unreachable = new ArrayList<>();

    /** What ended the run, or null if the files did. */
    @Nullable
    Damage damage;

    /** If the damage is a change of epoch, the batch before it, when no other batch vouches for that one's epoch. */
    long suspectOffset = -1;

    boolean sawData;

    private final Layout layout;
    private final Evidence evidence;
    private long lastBatchOffset = -1;
    private boolean lastBatchOpenedItsEpoch;

    LogScan(Layout layout, Evidence evidence) {
        this.layout = layout;
        this.evidence = evidence;
    }

    void scan(List<Long> baseOffsets, Disk.Access access) {
        LogPosition covered = evidence.snapshots().covered();
        long holdsSnapshotEnd = -1;
        for (long baseOffset : baseOffsets) {
            holdsSnapshotEnd = baseOffset <= covered.endOffset() ? baseOffset : holdsSnapshotEnd;
        }
        for (long baseOffset : baseOffsets) {
            Path file = layout.segment(baseOffset);
            if (damage == null && !segments.isEmpty() && segments.last().endOffset() != baseOffset) {
                Segment before = segments.last();
                damage = new Damage(
                        before.file.path(),
                        before.size(),
                        before.endOffset(),
                        "the next segment starts at offset " + baseOffset);
                if (baseOffset <= covered.endOffset()) {
                    // Retention was interrupted, and its deletions reached the disk out of order.
                    dropRun();
                }
            }
            if (damage != null && baseOffset <= covered.endOffset()) {
                coveredDamage.add(damage);
                dropRun();
            }
            if (damage != null) {
                unreachable.add(file);
                continue;
            }
            if (segments.isEmpty()) {
                segments.epochs.restart(evidence.snapshots().endingAt(baseOffset));
            }
            segments.add(new Segment(baseOffset, layout.disk.open(file, access), 0));
            damage = scanSegment(segments.last());
            if (damage != null
                    && baseOffset == holdsSnapshotEnd
                    && damage.offset() < Math.min(covered.endOffset(), evidence.tornFrom())) {
                resumeAt(covered, damage, access);
            }
        }
    }

    /** The snapshot stands in for the damaged batches, so the log can go on with those that follow it in the file. */
    private void resumeAt(LogPosition covered, Damage before, Disk.Access access) {
        long position = new BatchesPastDamage(segments.last().file, before.position(), before.offset())
                .positionOf(covered.endOffset());
        if (position >= 0) {
            coveredDamage.add(before);
            dropRun();
            segments.epochs.restart(covered);
            segments.add(new Segment(covered.endOffset(), layout.disk.open(before.file(), access), position));
            damage = scanSegment(segments.last());
        }
    }

    /** Forgets the run so far. */
    private void dropRun() {
        segments.close();
        for (Segment segment : segments.all()) {
            superseded.add(segment.file.path());
        }
        segments.all().clear();
        membership.clear();
        damage = null;
        suspectOffset = -1;
        lastBatchOpenedItsEpoch = false;
    }

    private @Nullable Damage scanSegment(Segment segment) {
        DiskFile file = segment.file;
        BatchScanner scanner =
                new BatchScanner(file, segment.startPosition, segment.baseOffset, file.size(), BatchScanner.LARGE_READ);
        while (scanner.next()) {
            String flaw = accept(scanner);
            if (flaw != null) {
                return scanner.damageHere(flaw);
            }
            segment.extend(scanner.size(), scanner.endOffset(), scanner.timestampMs());
        }
        return scanner.damage();
    }

    /** Takes in the batch, or says why not. */
    private @Nullable String accept(BatchScanner batch) {
        int previous = segments.epochs.last();
        LogPosition mark = evidence.mark();
        // No checksum covers an epoch, so each check here holds it against something else. With a wrong one, a batch
        // could pass for the leader's batch at that offset, or win this node an election over a more complete log.
        if (batch.baseOffset() == evidence.suspectOffset()) {
            return "a batch's epoch, " + batch.epoch() + ", does not fit the batch after it";
        }
        if (mark != null && batch.endOffset() == mark.endOffset() && batch.epoch() != mark.epoch()) {
            return "a batch has epoch " + batch.epoch() + " but was synced with epoch " + mark.epoch();
        }
        LogPosition covered = evidence.snapshots().covered();
        // With a mark beyond the snapshot, this cannot be a log that the leader's snapshot has overruled.
        if (mark != null && batch.endOffset() == covered.endOffset() && batch.epoch() != covered.epoch()) {
            return "a batch has epoch " + batch.epoch() + " where the snapshot has epoch " + covered.epoch();
        }
        if (batch.baseOffset() == 0 && evidence.firstEpoch() > 0 && batch.epoch() != evidence.firstEpoch()) {
            return "the first batch has epoch " + batch.epoch() + " but the log was founded in "
                    + evidence.firstEpoch();
        }
        if (batch.epoch() > evidence.highestEpoch()) {
            return "a batch has epoch " + batch.epoch() + ", which this node never entered";
        }
        if (batch.isControl() || batch.epoch() != previous) {
            try {
                String misfit = LeaderEpochs.misfit(batch.borrow(), previous);
                if (misfit != null) {
                    suspectOffset = lastBatchOpenedItsEpoch ? lastBatchOffset : -1;
                    return misfit;
                }
                Snapshots.collectMembership(batch.borrow(), membership);
            } catch (CorruptDataException e) {
                // The checksum holds, so this is what was written, and no repair would change it.
                throw StorageException.refused(
                        layout.folder,
                        String.valueOf(e.getMessage()),
                        "if a newer Kafka wrote this log, keep using that release");
            }
        }
        sawData |= !batch.isControl();
        lastBatchOffset = batch.baseOffset();
        lastBatchOpenedItsEpoch = batch.epoch() != previous;
        segments.epochs.add(batch.epoch(), batch.baseOffset());
        return null;
    }

    /**
     * The offset of the run's last batch if nothing vouches for its epoch, or -1. No checksum covers an epoch, so that of
     * a leader change is only as good as the batch, mark or snapshot after it.
     */
    long unvouchedOffset() {
        if (!lastBatchOpenedItsEpoch
                || lastBatchOffset < evidence.snapshots().covered().endOffset()) {
            return -1;
        }
        LogPosition mark = evidence.mark();
        return (mark != null && mark.endOffset() == segments.last().endOffset()) ? -1 : lastBatchOffset;
    }

    /** Whether the run, or what is known to precede it, ends a batch of this epoch at this offset or passes it. */
    boolean holds(LogPosition position) {
        return !segments.isEmpty()
                && position.endOffset() >= segments.first().baseOffset
                && position.endOffset() <= segments.last().endOffset()
                && segments.epochs.at(position.endOffset() - 1) == position.epoch();
    }
}
