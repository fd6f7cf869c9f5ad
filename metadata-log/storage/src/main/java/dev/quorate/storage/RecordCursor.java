package dev.quorate.storage;

import dev.quorate.raft.CorruptDataException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** Walks the records of one batch, allocating nothing per record. */
public final class RecordCursor {
    private static final int CONTROL_KEY_BYTES = 4;

    private final ByteBuffer view;
    private final int batchEnd;
    private final boolean control;
    private final long baseOffset;
    private final long endOffset;
    private int nextRecord;
    private long offset;
    private short controlType;

    RecordCursor(RecordBatch batch) {
        view = batch.bytes();
        batchEnd = view.limit();
        nextRecord = view.position() + BatchFormat.HEADER_BYTES;
        control = batch.isControl();
        baseOffset = batch.baseOffset();
        endOffset = batch.endOffset();
        offset = baseOffset - 1;
    }

    /** Moves to the next record; false after the last. Throws {@link CorruptDataException}. */
    public boolean next() {
        if (offset + 1 == endOffset) {
            require(nextRecord == batchEnd, "bytes follow the last record");
            return false;
        }
        offset++;
        try {
            readRecord();
            return true;
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            throw malformed("a record is cut short");
        }
    }

    private void readRecord() {
        view.limit(batchEnd).position(nextRecord);
        int length = ByteUtils.readVarint(view);
        require(length > 0 && length <= view.remaining(), "a record overruns its batch");
        nextRecord = view.position() + length;
        view.limit(nextRecord).get();
        ByteUtils.readVarlong(view);
        require(ByteUtils.readVarint(view) == offset - baseOffset, "a record's offset is out of sequence");
        require(ByteUtils.readVarint(view) == (control ? CONTROL_KEY_BYTES : -1), "a record has the wrong kind of key");
        if (control) {
            view.getShort();
            controlType = view.getShort();
        }
        int valueSize = ByteUtils.readVarint(view);
        require(valueSize > 0, "a record has no value");
        require(
                valueSize == view.remaining() - 1 && view.get(nextRecord - 1) == 0,
                "a record does not end with its value");
        view.limit(nextRecord - 1);
    }

    public long offset() {
        return offset;
    }

    /** The value, from position to limit. Read it but do not write to it; the next record reuses the buffer. */
    public ByteBuffer value() {
        return view;
    }

    short controlType() {
        return controlType;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw malformed(otherwise);
        }
    }

    private CorruptDataException malformed(String cause) {
        return new CorruptDataException(cause + " at offset " + offset);
    }
}
