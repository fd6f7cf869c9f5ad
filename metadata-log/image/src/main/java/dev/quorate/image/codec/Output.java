package dev.quorate.image.codec;

import dev.quorate.image.BadRecordException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes Kafka's compact primitives, or only counts their bytes: one description of a record serves both. */
final class Output {
    private final @Nullable ByteBuffer target;
    private int count;

    private Output(@Nullable ByteBuffer target) {
        this.target = target;
    }

    static Output counting() {
        return new Output(null);
    }

    static Output to(ByteBuffer target) {
        return new Output(target);
    }

    int count() {
        return count;
    }

    Output int8(int value) {
        count += Byte.BYTES;
        if (target != null) {
            target.put((byte) value);
        }
        return this;
    }

    Output int16(int value) {
        count += Short.BYTES;
        if (target != null) {
            target.putShort((short) value);
        }
        return this;
    }

    Output int32(int value) {
        count += Integer.BYTES;
        if (target != null) {
            target.putInt(value);
        }
        return this;
    }

    Output int64(long value) {
        count += Long.BYTES;
        if (target != null) {
            target.putLong(value);
        }
        return this;
    }

    Output bool(boolean value) {
        return int8(value ? 1 : 0);
    }

    Output uuid(UUID value) {
        return int64(value.getMostSignificantBits()).int64(value.getLeastSignificantBits());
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
        length(value.length);
        count += value.length;
        if (target != null) {
            target.put(value);
        }
        return this;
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
        for (int value : values) {
            int32(value);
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

    private static int arraySize(int length, int elementBytes) {
        return counting().length(length).count + length * elementBytes;
    }
}
