package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a snapshot's file, and holds it to its shape: a header, data, a footer and nothing more, all of one epoch. */
final class SnapshotScanner {
    /** For {@code bootstrap.checkpoint}, whose name states no epoch. */
    static final int ANY_EPOCH = -1;

    private final BatchScanner batches;
    private final LogPosition id;
    private final List<ControlRecord> membership = new ArrayList<>();
    private long size;
    private long timestampMs;
    private boolean sawFooter;
    private @Nullable Damage damage;

    SnapshotScanner(DiskFile file, LogPosition id, int readSize) {
        this.id = id;
        this.size = file.size();
        this.batches = new BatchScanner(file, 0, 0, size, readSize);
    }

    /** Moves to the next batch of data. False at the end, and at damage. */
    boolean nextData() {
        while (next()) {
            if (!batches.isControl()) {
                return true;
            }
        }
        return false;
    }

    /** Moves to the next batch of any kind. */
    boolean next() {
        if (damage != null) {
            return false;
        }
        if (!batches.next()) {
            damage = batches.damage() != null || sawFooter
                    ? batches.damage()
                    : batches.damageHere("the snapshot has no footer");
            return false;
        }
        try {
            checkBatch();
            return true;
        } catch (CorruptDataException e) {
            damage = batches.damageHere(String.valueOf(e.getMessage()));
            return false;
        }
    }

    private void checkBatch() {
        if (sawFooter) {
            throw new CorruptDataException("a batch follows the footer");
        }
        if (id.epoch() != ANY_EPOCH && batches.epoch() != id.epoch()) {
            throw new CorruptDataException(
                    "a batch of epoch " + batches.epoch() + " is in a snapshot of epoch " + id.epoch());
        }
        RecordBatch batch = batches.borrow();
        if (batch.baseOffset() == 0) {
            if (!ControlCodec.startsWith(batch, ControlCodec.SNAPSHOT_HEADER)) {
                throw new CorruptDataException("the snapshot has no header");
            }
            timestampMs = ControlCodec.snapshotTimestampMs(batch);
        }
        membership.addAll(batch.controlRecords());
        sawFooter = ControlCodec.startsWith(batch, ControlCodec.SNAPSHOT_FOOTER);
    }

    /** Checks the whole batches of a file that has grown to this size, and may grow further. */
    void checkUpTo(long newSize) {
        size = newSize;
        boolean more = true;
        while (more) {
            more = batches.nextHasArrived(newSize) && next();
        }
    }

    /** Checks the rest of the file, and returns its first damage, or null. */
    @Nullable
    Damage checkToEnd() {
        boolean more = true;
        while (more) {
            more = next();
        }
        return damage;
    }

    @Nullable
    Damage damage() {
        return damage;
    }

    long position() {
        return batches.position();
    }

    RecordBatch copy() {
        return batches.copy();
    }

    /** What the batches so far say of the snapshot. */
    Snapshot snapshot() {
        return new Snapshot(id, size, timestampMs, List.copyOf(membership));
    }
}
