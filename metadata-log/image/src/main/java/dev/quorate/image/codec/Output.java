package dev.quorate.image.codec;

import dev.quorate.image.BadRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes Kafka's compact primitives into an array that grows. */
final class Output {
    private static final int FIRST_CAPACITY = 128;
    private static final int KEPT_CAPACITY = 64 * 1024;

    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int size;

    int size() {
        return size;
    }

    void copyTo(ByteBuffer target) {
        target.put(bytes, 0, size);
    }

    void clear() {
        size = 0;
        if (bytes.length > KEPT_CAPACITY) {
            bytes = new byte[FIRST_CAPACITY];
        }
    }

    Output int8(int value) {
        int at = claim(Byte.BYTES);
        bytes[at] = (byte) value;
        return this;
    }

    Output int16(int value) {
        return int8(value >> Byte.SIZE).int8(value);
    }

    Output int32(int value) {
        putInt(claim(Integer.BYTES), value);
        return this;
    }

    Output int64(long value) {
        putLong(claim(Long.BYTES), value);
        return this;
    }

    Output bool(boolean value) {
        return int8(value ? 1 : 0);
    }

    Output uuid(UUID value) {
        int at = claim(Layout.UUID_BYTES);
        putLong(at, value.getMostSignificantBits());
        putLong(at + Long.BYTES, value.getLeastSignificantBits());
        return this;
    }

    Output varint(int value) {
        int rest = value;
        for (; (rest & ~0x7F) != 0; rest >>>= 7) {
            int8(rest | 0x80);
        }
        return int8(rest);
    }

    /** The length of a string or an array. It is stored plus 1, because 0 means null. */
    Output length(int length) {
        return varint(length + 1);
    }

    Output bytes(byte[] value) {
        return length(value.length).raw(value, value.length);
    }

    Output string(@Nullable String value) {
        if (value == null) {
            return varint(0);
        }
        byte[] utf8 = value.getBytes(StandardCharsets.UTF_8);
        if (utf8.length > Layout.MAX_STRING_BYTES) {
            throw new BadRecordException("A name or value takes " + utf8.length + " bytes, and the log holds at most "
                    + Layout.MAX_STRING_BYTES + ". Shorten it.");
        }
        return bytes(utf8);
    }

    Output ints(int[] values) {
        length(values.length);
        int at = claim(values.length * Integer.BYTES);
        for (int i = 0; i < values.length; i++) {
            putInt(at + i * Integer.BYTES, values[i]);
        }
        return this;
    }

    Output uuids(List<UUID> values) {
        length(values.size());
        for (int i = 0; i < values.size(); i++) {
            uuid(values.get(i));
        }
        return this;
    }

    /** Starts a tagged field whose value will take {@code size} bytes. */
    Output tag(int tag, int size) {
        return varint(tag).varint(size);
    }

    /** Null is the default of a tagged array, and is left out. */
    void taggedInts(int tag, int @Nullable [] values) {
        if (values != null) {
            tag(tag, arraySize(values.length, Integer.BYTES)).ints(values);
        }
    }

    void taggedUuids(int tag, @Nullable List<UUID> values) {
        if (values != null) {
            tag(tag, arraySize(values.size(), Layout.UUID_BYTES)).uuids(values);
        }
    }

    /** A tagged field whose value has been written apart, to learn its size. */
    void tagged(int tag, Output value) {
        tag(tag, value.size).raw(value.bytes, value.size);
    }

    private Output raw(byte[] source, int length) {
        int at = claim(length);
        System.arraycopy(source, 0, bytes, at, length);
        return this;
    }

    private void putInt(int at, int value) {
        bytes[at] = (byte) (value >> 24);
        bytes[at + 1] = (byte) (value >> 16);
        bytes[at + 2] = (byte) (value >> 8);
        bytes[at + 3] = (byte) value;
    }

    private void putLong(int at, long value) {
        putInt(at, (int) (value >> Integer.SIZE));
        putInt(at + Integer.BYTES, (int) value);
    }

    /** Returns where so many more bytes go. It may replace the array. */
    private int claim(int length) {
        int at = size;
        size += length;
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * at));
        }
        return at;
    }

    private static int arraySize(int length, int elementBytes) {
        int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(length + 1);
        return (lengthBits + 6) / 7 + length * elementBytes;
    }
}
