package dev.quorate.node.replica.state;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import java.util.List;
import java.util.function.LongConsumer;

/** Turns batches, from a snapshot and then from the log, into committed images. */
public final class LogReplay {
    private Replay replay;
    private Committed visible;
    private long endOffset;
    private int epoch;
    private long timestampMs;
    private int kraftVersion;

    public LogReplay(Committed start) {
        replay = new Replay(start.image());
        visible = start;
        endOffset = start.endOffset();
        epoch = start.epoch();
        timestampMs = start.timestampMs();
        kraftVersion = start.kraftVersion();
    }

    /** Reads a snapshot to its end. */
    public static Committed load(SnapshotReader snapshot) {
        return load(snapshot, bytes -> {});
    }

    /** @param progress hears, after each batch, how much heap the new image has taken */
    static Committed load(SnapshotReader snapshot, LongConsumer progress) {
        var replay = new LogReplay(Committed.NOTHING);
        for (RecordBatch batch = snapshot.next(); batch != null; batch = snapshot.next()) {
            replay.apply(batch);
            progress.accept(replay.heapBytes());
        }
        Snapshot read = snapshot.snapshot();
        replay.noteKraftVersion(read.membership());
        return new Committed(
                replay.settledImage(),
                read.id().endOffset(),
                read.id().epoch(),
                read.timestampMs(),
                replay.kraftVersion);
    }

    /** Throws if a record cannot be read or does not fit the image. The replay is then of no further use. */
    public void apply(RecordBatch batch) {
        if (batch.isControl()) {
            noteKraftVersion(batch.controlRecords());
        } else {
            RecordCursor records = batch.records();
            while (records.next()) {
                try {
                    replay.apply(RecordCodec.read(records.value()));
                } catch (RuntimeException e) {
                    throw new UnusableRecordException(records.offset(), e);
                }
            }
        }
        passed(batch);
    }

    private void noteKraftVersion(List<ControlRecord> records) {
        for (ControlRecord record : records) {
            if (record instanceof ControlRecord.KRaftVersion upgrade) {
                kraftVersion = upgrade.version();
            }
        }
    }

    /** Skips the work of {@link #apply} for batches whose outcome is known, the last of which is given. */
    void adopt(MetadataImage outcome, RecordBatch last) {
        replay = new Replay(outcome);
        passed(last);
    }

    private void passed(RecordBatch batch) {
        endOffset = batch.endOffset();
        epoch = batch.epoch();
        timestampMs = batch.timestampMs();
    }

    /** While a transaction is open, this stays what it was when last asked outside one. */
    public Committed visible() {
        if (visible.endOffset() != endOffset && !replay.inTransaction()) {
            visible = new Committed(replay.visible(), endOffset, epoch, timestampMs, kraftVersion);
        }
        return visible;
    }

    /** The image that would stand if the open transaction, if any, were aborted now. */
    MetadataImage settledImage() {
        return replay.visible();
    }

    long heapBytes() {
        return replay.heapBytes();
    }

    boolean inTransaction() {
        return replay.inTransaction();
    }

    public long endOffset() {
        return endOffset;
    }

    int kraftVersion() {
        return kraftVersion;
    }
}
