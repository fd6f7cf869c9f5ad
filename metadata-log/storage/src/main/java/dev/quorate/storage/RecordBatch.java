package dev.quorate.storage;

import dev.quorate.raft.Batch;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** An immutable batch of records in Kafka's format, on the heap. Any thread may read it. */
public final class RecordBatch implements Batch {
    /** Kafka's limit on one batch. */
    public static final int MAX_BYTES = 8 * 1024 * 1024;

    /** Kafka's limit on one batch from a controller. */
    public static final int MAX_RECORDS = 10_000;

    private final byte[] bytes;
    private final int at;
    private final int size;
    private final long baseOffset;

    RecordBatch(byte[] bytes, int at, int size) {
        this.bytes = bytes;
        this.at = at;
        this.size = size;
        this.baseOffset = BatchFormat.baseOffset(bytes, at);
    }

    /**
     * Copies and checks the batches of a Fetch response, leaving the buffer as it was. A last batch that is cut short
     * is dropped, since Kafka cuts responses by size.
     *
     * @throws CorruptDataException if a batch is unsound or its offset does not follow the one before it
     */
    public static List<RecordBatch> split(ByteBuffer fetched) {
        byte[] bytes = new byte[fetched.remaining()];
        fetched.get(fetched.position(), bytes);
        List<RecordBatch> batches = new ArrayList<>();
        RecordBatch previous = null;
        for (int at = 0; bytes.length - at >= BatchFormat.PREFIX_BYTES; at += previous.size) {
            int size = BatchFormat.size(bytes, at);
            if (size > bytes.length - at) {
                break;
            }
            String flaw = BatchFormat.flaw(bytes, at, size);
            if (flaw == null && previous != null) {
                flaw = BatchFormat.misfit(bytes, at, previous.endOffset());
            }
            if (flaw != null) {
                throw new CorruptDataException(flaw + ", at byte " + at);
            }
            previous = new RecordBatch(bytes, at, size);
            batches.add(previous);
        }
        return batches;
    }

    /** Takes over a batch that this process built, giving it its place in the log. The checksum stays valid. */
    static RecordBatch stamp(ByteBuffer batch, long baseOffset, int epoch) {
        int at = batch.arrayOffset() + batch.position();
        if (BatchFormat.size(batch.array(), at) != batch.remaining()) {
            throw new IllegalArgumentException("The buffer does not hold exactly one batch");
        }
        batch.putLong(batch.position() + BatchFormat.BASE_OFFSET, baseOffset)
                .putInt(batch.position() + BatchFormat.EPOCH, epoch);
        return new RecordBatch(batch.array(), at, batch.remaining());
    }

    /** The batches end to end. A single one is not copied. */
    static ByteBuffer join(List<RecordBatch> batches) {
        if (batches.size() == 1) {
            return batches.get(0).bytes();
        }
        ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(totalSize(batches)));
        for (RecordBatch batch : batches) {
            joined.put(batch.bytes, batch.at, batch.size);
        }
        return joined.flip();
    }

    static long totalSize(List<RecordBatch> batches) {
        long total = 0;
        for (int i = 0; i < batches.size(); i++) {
            total += batches.get(i).size;
        }
        return total;
    }

    @Override
    public long baseOffset() {
        return baseOffset;
    }

    @Override
    public long endOffset() {
        return baseOffset + count();
    }

    @Override
    public int epoch() {
        return BatchFormat.epoch(bytes, at);
    }

    public int sizeInBytes() {
        return size;
    }

    @Override
    public List<ControlRecord> controlRecords() {
        return isControl() ? ControlCodec.decode(this) : List.of();
    }

    public int count() {
        return BatchFormat.count(bytes, at);
    }

    /** The header's checksum, which covers the records and their time but neither the offset nor the epoch. */
    public int checksum() {
        return BatchFormat.storedChecksum(bytes, at);
    }

    public long timestampMs() {
        return BatchFormat.timestampMs(bytes, at);
    }

    /** Whether it holds Raft's records and no metadata. */
    public boolean isControl() {
        return BatchFormat.isControl(bytes, at);
    }

    public RecordCursor records() {
        return new RecordCursor(this);
    }

    /** A new view of the whole batch, not to be written to. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes).slice(at, size);
    }

    @Override
    public String toString() {
        return "batch [" + baseOffset + ", " + endOffset() + ") of epoch " + epoch();
    }
}
