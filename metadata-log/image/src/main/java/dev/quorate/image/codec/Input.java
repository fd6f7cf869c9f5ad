package dev.quorate.image.codec;

import dev.quorate.image.BadRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads Kafka's compact primitives. Every length is checked against the bytes that remain before it is used. */
final class Input {
    static final int[] NO_INTS = {};

    private static final int NULL_LENGTH = -1;

    private final byte[] source;
    private final int end;
    private int position;

    Input(ByteBuffer buffer) {
        this(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
    }

    private Input(byte[] source, int position, int length) {
        this.source = source;
        this.position = position;
        this.end = position + length;
    }

    static BadRecordException malformed(String fault) {
        return new BadRecordException("A metadata record is malformed: " + fault
                + ". It is damaged, or was written by a newer Kafka than this release knows.");
    }

    int remaining() {
        return end - position;
    }

    byte int8() {
        return source[pass(Byte.BYTES)];
    }

    short int16() {
        return (short) ((int8() << Byte.SIZE) | (int8() & 0xFF));
    }

    int int32() {
        return intAt(pass(Integer.BYTES));
    }

    long int64() {
        return longAt(pass(Long.BYTES));
    }

    boolean bool() {
        return int8() != 0;
    }

    UUID uuid() {
        int at = pass(Layout.UUID_BYTES);
        return new UUID(longAt(at), longAt(at + Long.BYTES));
    }

    /** Never negative. */
    int varint() {
        return position < end && source[position] >= 0 ? source[position++] : longVarint();
    }

    private int longVarint() {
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
        return new Input(source, pass(size), size);
    }

    private int nullableLength(int elementBytes) {
        int length = varint() - 1;
        if ((long) length * elementBytes > remaining()) {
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
        int start = pass(length);
        return Arrays.copyOfRange(source, start, start + length);
    }

    private String string(int length) {
        if (length > Layout.MAX_STRING_BYTES) {
            throw malformed("a string takes " + length + " bytes");
        }
        return new String(source, pass(length), length, StandardCharsets.UTF_8);
    }

    private int[] ints(int length) {
        int[] values = length == 0 ? NO_INTS : new int[length];
        int at = pass(length * Integer.BYTES);
        for (int i = 0; i < length; i++) {
            values[i] = intAt(at + i * Integer.BYTES);
        }
        return values;
    }

    private List<UUID> uuids(int length) {
        if (length == 3) {
            // The usual case, spared the copy that List.of makes of an array.
            return List.of(uuid(), uuid(), uuid());
        }
        UUID[] values = new UUID[length];
        for (int i = 0; i < length; i++) {
            values[i] = uuid();
        }
        return List.of(values);
    }

    private int intAt(int at) {
        return (source[at] << 24)
                | ((source[at + 1] & 0xFF) << 16)
                | ((source[at + 2] & 0xFF) << 8)
                | (source[at + 3] & 0xFF);
    }

    private long longAt(int at) {
        return ((long) intAt(at) << Integer.SIZE) | (intAt(at + Integer.BYTES) & 0xFFFF_FFFFL);
    }

    /** Moves past so many bytes, and returns where they start. */
    private int pass(int bytes) {
        if (remaining() < bytes) {
            throw malformed("it ends too early");
        }
        position += bytes;
        return position - bytes;
    }
}
