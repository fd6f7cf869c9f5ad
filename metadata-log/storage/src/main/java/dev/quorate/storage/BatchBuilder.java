package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** Builds one batch after another in a buffer that it reuses. The caller encodes each value in place. */
public final class BatchBuilder {
    private static final int KEPT_CAPACITY = 1024 * 1024;
    private static final int FIRST_CAPACITY = 1024;
    private static final short DATA = -1;
    private static final int CONTROL_KEY_BYTES = 4;

    private final int maxBytes;
    private final int maxRecords;
    private ByteBuffer buffer = ByteBuffer.allocate(FIRST_CAPACITY).limit(0);
    private int size = BatchFormat.HEADER_BYTES;
    private int count;
    private boolean control;

    /** With Kafka's limits. */
    public BatchBuilder() {
        this(RecordBatch.MAX_BYTES, RecordBatch.MAX_RECORDS);
    }

    /** A record larger than {@code maxBytes} still goes into a batch of its own, up to Kafka's limit. */
    public BatchBuilder(int maxBytes, int maxRecords) {
        this.maxBytes = Math.min(maxBytes, RecordBatch.MAX_BYTES);
        this.maxRecords = maxRecords;
    }

    /** The bytes that a data record with a value of this size takes as a batch's {@code index}th. */
    static int recordSize(int valueSize, int index) {
        int body = bodySize(valueSize, index, 0);
        return ByteUtils.sizeOfVarint(body) + body;
    }

    /** Attributes, timestamp delta, key length and header count take a byte each. */
    private static int bodySize(int valueSize, int index, int keySize) {
        return 4 + ByteUtils.sizeOfVarint(index) + keySize + ByteUtils.sizeOfVarint(valueSize) + valueSize;
    }

    /** Whether such a value may be added now. If not and the builder is empty, it fits in no batch. */
    public boolean fits(int valueSize) {
        int limit = count == 0 ? RecordBatch.MAX_BYTES : maxBytes;
        return count < maxRecords && valueSize < limit && size + recordSize(valueSize, count) <= limit;
    }

    /** Adds a data record, and returns the array-backed buffer into which the caller must put exactly its value. */
    public ByteBuffer add(int valueSize) {
        return add(DATA, valueSize);
    }

    ByteBuffer add(short controlType, int valueSize) {
        requireLastValueWritten();
        if (valueSize < 1 || !fits(valueSize)) {
            throw new IllegalArgumentException("A value of " + valueSize + " bytes does not fit in the batch");
        }
        control = controlType != DATA;
        int body = bodySize(valueSize, count, control ? CONTROL_KEY_BYTES : 0);
        int end = size + ByteUtils.sizeOfVarint(body) + body;
        if (end > buffer.capacity()) {
            buffer = ByteBuffer.wrap(Arrays.copyOf(buffer.array(), Math.max(end, buffer.capacity() * 2)));
        }
        buffer.limit(end).position(size);
        ByteUtils.writeVarint(body, buffer);
        // No attributes and no timestamp delta: Kafka's Raft readers refuse any other.
        buffer.putShort((short) 0);
        ByteUtils.writeVarint(count, buffer);
        ByteUtils.writeVarint(control ? CONTROL_KEY_BYTES : -1, buffer);
        if (control) {
            buffer.putShort((short) 0).putShort(controlType);
        }
        ByteUtils.writeVarint(valueSize, buffer);
        size = end;
        count++;
        return buffer.put(end - 1, (byte) 0).limit(end - 1);
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public int sizeInBytes() {
        return size;
    }

    /** Seals what was added into a batch, and leaves the builder empty. */
    public RecordBatch build(long baseOffset, int epoch, long timestampMs) {
        requireLastValueWritten();
        if (count == 0) {
            throw new IllegalStateException("A batch needs a record");
        }
        byte[] bytes = Arrays.copyOf(buffer.array(), size);
        ByteBuffer.wrap(bytes)
                .putLong(baseOffset)
                .putInt(size - BatchFormat.PREFIX_BYTES)
                .putInt(epoch)
                .put(BatchFormat.MAGIC_VALUE)
                .position(BatchFormat.ATTRIBUTES)
                .putShort(control ? BatchFormat.CONTROL : 0)
                .putInt(count - 1)
                .putLong(timestampMs)
                .putLong(timestampMs)
                // No producer id, producer epoch or sequence.
                .putLong(-1)
                .putShort((short) -1)
                .putInt(-1)
                .putInt(count)
                .putInt(BatchFormat.CHECKSUM, BatchFormat.checksum(bytes, 0, size));
        clear();
        return new RecordBatch(bytes, 0, bytes.length);
    }

    /** Forgets what was added. */
    public void clear() {
        if (buffer.capacity() > KEPT_CAPACITY) {
            buffer = ByteBuffer.allocate(KEPT_CAPACITY);
        }
        buffer.limit(0);
        size = BatchFormat.HEADER_BYTES;
        count = 0;
    }

    private void requireLastValueWritten() {
        if (buffer.hasRemaining()) {
            throw new IllegalStateException("The last value is " + buffer.remaining() + " bytes short of its size");
        }
    }
}
