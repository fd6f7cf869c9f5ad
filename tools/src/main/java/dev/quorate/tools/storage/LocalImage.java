package dev.quorate.tools.storage;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.RecordBatch;
import dev.quorate.storage.RecordCursor;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.tools.cli.CommandException;
import java.util.List;

/** Replays what a directory holds, whether or not its end has committed. */
public final class LocalImage {
    private static final int READ_BYTES = 1024 * 1024;

    private LocalImage() {}

    /** The newest snapshot and then the whole log, without any transaction that is still open. */
    public static MetadataImage load(ReadOnlyDirectory directory) {
        Replay replay = new Replay(MetadataImage.EMPTY);
        long offset = 0;
        List<Snapshot> snapshots = directory.snapshots();
        if (!snapshots.isEmpty()) {
            LogPosition newest = snapshots.get(snapshots.size() - 1).id();
            try (SnapshotReader reader = directory.openSnapshot(newest)) {
                for (RecordBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    apply(batch, replay, "of the newest snapshot");
                }
            }
            offset = newest.endOffset();
        }
        while (offset < directory.end().endOffset()) {
            for (RecordBatch batch : directory.batches(offset, directory.end().endOffset(), READ_BYTES)) {
                apply(batch, replay, "of the log");
                offset = batch.endOffset();
            }
        }
        return replay.visible();
    }

    private static void apply(RecordBatch batch, Replay replay, String where) {
        for (RecordCursor records = batch.records(); !batch.isControl() && records.next(); ) {
            try {
                replay.apply(RecordCodec.read(records.value()));
            } catch (BadRecordException e) {
                throw new CommandException(
                        "The record at offset " + records.offset() + " " + where + " cannot be replayed: "
                                + e.getMessage(),
                        e);
            }
        }
    }
}
