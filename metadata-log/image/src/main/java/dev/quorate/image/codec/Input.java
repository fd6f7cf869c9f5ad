package dev.quorate.image.codec;

import dev.quorate.image.BadRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads Kafka's compact primitives. Every length is checked against the bytes that remain before it is used. */
final class Input {
    static final int[] NO_INTS = {};

    private static final int NULL_LENGTH = -1;

    private final ByteBuffer source;

    Input(ByteBuffer source) {
        this.source = source;
    }

    static BadRecordException malformed(String fault) {
        return new BadRecordException("A metadata record is malformed: " + fault
                + ". It is damaged, or was written by a newer Kafka than this release knows.");
    }

    int remaining() {
        return source.remaining();
    }

    byte int8() {
        return need(Byte.BYTES).get();
    }

    short int16() {
        return need(Short.BYTES).getShort();
    }

    int int32() {
        return need(Integer.BYTES).getInt();
    }

    long int64() {
        return need(Long.BYTES).getLong();
    }

    boolean bool() {
        return int8() != 0;
    }

    UUID uuid() {
        return new UUID(int64(), int64());
    }

    /** Never negative. */
    int varint() {
        long value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = int8();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0 && value <= Integer.MAX_VALUE) {
                return (int) value;
            }
        }
        throw malformed("a number is too large");
    }

    /** The length of an array whose elements take at least so many bytes each. */
    int length(int elementBytes) {
        return required(nullableLength(elementBytes));
    }

    byte[] bytes() {
        return bytes(length(Byte.BYTES));
    }

    String string() {
        return string(length(Byte.BYTES));
    }

    @Nullable
    String nullableString() {
        int length = nullableLength(Byte.BYTES);
        return length == NULL_LENGTH ? null : string(length);
    }

    int[] ints() {
        return ints(length(Integer.BYTES));
    }

    int @Nullable [] nullableInts() {
        int length = nullableLength(Integer.BYTES);
        return length == NULL_LENGTH ? null : ints(length);
    }

    List<UUID> uuids() {
        return uuids(length(Layout.UUID_BYTES));
    }

    @Nullable
    List<UUID> nullableUuids() {
        int length = nullableLength(Layout.UUID_BYTES);
        return length == NULL_LENGTH ? null : uuids(length);
    }

    /** Passes over the next bytes, and returns them to be read on their own. */
    Input take(int size) {
        int start = need(size).position();
        source.position(start + size);
        return new Input(source.slice(start, size));
    }

    private int nullableLength(int elementBytes) {
        int length = varint() - 1;
        if ((long) length * elementBytes > source.remaining()) {
            throw malformed("a length runs past its end");
        }
        return length;
    }

    private static int required(int length) {
        if (length == NULL_LENGTH) {
            throw malformed("a required field is null");
        }
        return length;
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        source.get(bytes);
        return bytes;
    }

    private String string(int length) {
        if (length > Layout.MAX_STRING_BYTES) {
            throw malformed("a string takes " + length + " bytes");
        }
        return new String(bytes(length), StandardCharsets.UTF_8);
    }

    private int[] ints(int length) {
        int[] values = length == 0 ? NO_INTS : new int[length];
        for (int i = 0; i < length; i++) {
            values[i] = source.getInt();
        }
        return values;
    }

    private List<UUID> uuids(int length) {
        UUID[] values = new UUID[length];
        for (int i = 0; i < length; i++) {
            values[i] = uuid();
        }
        return List.of(values);
    }

    private ByteBuffer need(int bytes) {
        if (source.remaining() < bytes) {
            throw malformed("it ends too early");
        }
        return source;
    }
}
