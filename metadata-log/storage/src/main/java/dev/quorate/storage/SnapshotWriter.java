package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Streams records into a snapshot, on any one thread. Nothing has the snapshot's name until {@link #finish}. */
public final class SnapshotWriter implements AutoCloseable {
    /** Small enough that batches stay in the processor's cache and out of the collector's way. */
    private static final int BATCH_BYTES = 128 * 1024;

    private final SnapshotDraft draft;
    private final LogPosition id;
    private final long timestampMs;
    private final List<ControlRecord> membership;
    private final BatchBuilder builder = new BatchBuilder(BATCH_BYTES, RecordBatch.MAX_RECORDS);
    private long nextOffset;

    SnapshotWriter(Layout layout, Path file, LogPosition id, Membership membership, long timestampMs) {
        this.id = id;
        this.timestampMs = timestampMs;
        this.membership = membership.isDynamic()
                ? List.of(
                        new ControlRecord.KRaftVersion(membership.kraftVersion()),
                        new ControlRecord.Voters(membership.voters()))
                : List.of();
        ControlCodec.addSnapshotHeader(builder, timestampMs);
        for (ControlRecord record : this.membership) {
            ControlCodec.add(builder, record);
        }
        this.draft = new SnapshotDraft(layout, Layout.withSuffix(file, ".part"), file);
    }

    /** Adds a record, and returns the buffer into which the caller must put exactly its value. */
    public ByteBuffer add(int valueSize) {
        boolean holdsHeader = nextOffset == 0;
        if (holdsHeader || !builder.fits(valueSize)) {
            flush();
        }
        return builder.add(valueSize);
    }

    /** Completes the file and makes it durable. Then pass the result to {@link MetadataLog#addSnapshot}. */
    public Snapshot finish() {
        flush();
        ControlCodec.addSnapshotFooter(builder);
        flush();
        draft.sync();
        draft.publish();
        return new Snapshot(id, draft.size(), timestampMs, membership);
    }

    private void flush() {
        if (!builder.isEmpty()) {
            RecordBatch batch = builder.build(nextOffset, id.epoch(), timestampMs);
            nextOffset = batch.endOffset();
            draft.append(batch.bytes());
        }
    }

    /** Deletes the file unless it was finished. */
    @Override
    public void close() {
        draft.close();
    }
}
