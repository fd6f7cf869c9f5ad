package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Writes at the end of the newest segment.
 *
 * <p>A sync that need not record a new file size is a third cheaper, so a busy log is padded ahead of its end. The
 * padding reads as a batch too long for the file, which Kafka's readers take for an unfinished write.
 */
final class SegmentAppender {
    static final byte PADDING = 0x7f;

    private static final int PADDING_BYTES = 256 * 1024;
    private static final int LARGEST_PADDED_GROUP = PADDING_BYTES / 16;
    private static final int BUSY_WRITES_PER_TICK = 64;
    private static final int GATHERED_BYTES = 64 * 1024;

    private ByteBuffer gathered = ByteBuffer.allocate(0);
    private long paddedSize;
    private int writesThisTick;

    /** Holds the padding, so that a log that is never busy never allocates it. */
    private static final class Padding {
        static final byte[] BYTES = new byte[PADDING_BYTES];

        static {
            Arrays.fill(BYTES, PADDING);
        }
    }

    /** Writes all of the batches or, on a full disk, none. */
    void append(Segment segment, List<RecordBatch> batches) {
        long groupBytes = RecordBatch.totalSize(batches);
        long end = segment.size() + groupBytes;
        if (++writesThisTick > BUSY_WRITES_PER_TICK && groupBytes <= LARGEST_PADDED_GROUP && end > paddedSize) {
            pad(segment);
        }
        try {
            write(segment.file, segment.size(), batches, groupBytes);
        } catch (StorageException e) {
            if (e.kind() == StorageException.Kind.FULL) {
                // A part that stayed might be taken for the continuation of whatever is written here next.
                trim(segment);
                segment.file.sync();
            }
            throw e;
        }
        for (RecordBatch batch : batches) {
            segment.extend(batch.sizeInBytes(), batch.endOffset(), batch.timestampMs());
        }
    }

    private void write(DiskFile file, long start, List<RecordBatch> batches, long groupBytes) {
        if (batches.size() == 1) {
            file.write(batches.get(0).bytes(), start);
            return;
        }
        if (gathered.capacity() < Math.min(groupBytes, GATHERED_BYTES)) {
            gathered = ByteBuffer.allocate((int) Math.min(2 * groupBytes, GATHERED_BYTES));
        }
        gathered.clear();
        long position = start;
        for (RecordBatch batch : batches) {
            if (batch.sizeInBytes() > gathered.remaining()) {
                position += flush(file, position);
            }
            if (batch.sizeInBytes() > gathered.remaining()) {
                file.write(batch.bytes(), position);
                position += batch.sizeInBytes();
            } else {
                gathered.put(batch.bytes());
            }
        }
        flush(file, position);
    }

    private int flush(DiskFile file, long position) {
        int bytes = gathered.position();
        if (bytes > 0) {
            file.write(gathered.flip(), position);
            gathered.clear();
        }
        return bytes;
    }

    private void pad(Segment segment) {
        paddedSize = segment.size() + PADDING_BYTES;
        try {
            segment.file.write(ByteBuffer.wrap(Padding.BYTES), segment.size());
        } catch (StorageException e) {
            // The batches themselves may still fit.
            if (e.kind() != StorageException.Kind.FULL) {
                throw e;
            }
        }
    }

    /** Makes the file end with its last batch. */
    void trim(Segment segment) {
        segment.file.truncate(segment.size());
        paddedSize = 0;
    }

    /** Removes the padding once the log has gone quiet, so that a file at rest holds only batches. */
    void tick(Segment segment) {
        if (writesThisTick <= BUSY_WRITES_PER_TICK && paddedSize > 0) {
            trim(segment);
        }
        writesThisTick = writesThisTick > 2 * BUSY_WRITES_PER_TICK ? BUSY_WRITES_PER_TICK : 0;
    }
}
