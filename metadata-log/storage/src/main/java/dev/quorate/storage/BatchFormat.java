package dev.quorate.storage;

import org.jspecify.annotations.Nullable;

/** The header of a magic-2 batch, read in place from an array so that scanning a log allocates nothing. */
final class BatchFormat {
    static final int BASE_OFFSET = 0;
    static final int LENGTH = 8;
    static final int EPOCH = 12;
    static final int MAGIC = 16;
    static final int CHECKSUM = 17;
    static final int ATTRIBUTES = 21;
    static final int LAST_OFFSET_DELTA = 23;
    static final int MAX_TIMESTAMP = 35;
    static final int COUNT = 57;
    static final int HEADER_BYTES = 61;

    /** The length field counts only what follows it. */
    static final int PREFIX_BYTES = 12;

    static final byte MAGIC_VALUE = 2;
    static final short CONTROL = 0x20;
    private static final int COMPRESSION = 0x07;

    /** Twice what anyone writes: a bound on what a damaged length field can make us allocate. */
    private static final int LARGEST_READ = 2 * RecordBatch.MAX_BYTES;

    private BatchFormat() {}

    /** The whole batch's size by its length field, or -1 if no batch can have that size. */
    static int size(byte[] bytes, int at) {
        int length = intAt(bytes, at + LENGTH);
        return length < HEADER_BYTES - PREFIX_BYTES || length > LARGEST_READ ? -1 : length + PREFIX_BYTES;
    }

    static long baseOffset(byte[] bytes, int at) {
        return longAt(bytes, at + BASE_OFFSET);
    }

    static int epoch(byte[] bytes, int at) {
        return intAt(bytes, at + EPOCH);
    }

    static int count(byte[] bytes, int at) {
        return intAt(bytes, at + COUNT);
    }

    static long timestampMs(byte[] bytes, int at) {
        return longAt(bytes, at + MAX_TIMESTAMP);
    }

    static boolean isControl(byte[] bytes, int at) {
        return (bytes[at + ATTRIBUTES + 1] & CONTROL) != 0;
    }

    static int storedChecksum(byte[] bytes, int at) {
        return intAt(bytes, at + CHECKSUM);
    }

    static int checksum(byte[] bytes, int at, int size) {
        return Checksums.of(bytes, at + ATTRIBUTES, size - ATTRIBUTES);
    }

    /** What is wrong with the batch taken alone, or null. */
    static @Nullable String flaw(byte[] bytes, int at, int size) {
        if (size < 0) {
            return "a batch has an impossible length";
        }
        if (bytes[at + MAGIC] != MAGIC_VALUE) {
            return "a batch has format " + bytes[at + MAGIC] + " in place of 2";
        }
        if (checksum(bytes, at, size) != storedChecksum(bytes, at)) {
            return "a batch fails its checksum";
        }
        if ((bytes[at + ATTRIBUTES + 1] & COMPRESSION) != 0) {
            return "a batch is compressed";
        }
        int count = count(bytes, at);
        if (count < 1 || count > size || intAt(bytes, at + LAST_OFFSET_DELTA) != count - 1) {
            return "a batch's record count does not fit its offsets";
        }
        long baseOffset = baseOffset(bytes, at);
        if (baseOffset < 0 || baseOffset + count < 0 || epoch(bytes, at) < 0) {
            return "a batch has a negative offset or epoch";
        }
        return null;
    }

    /** What is wrong with the batch in this place, or null. The checksum does not cover its offset. */
    static @Nullable String misfit(byte[] bytes, int at, long expectedOffset) {
        if (baseOffset(bytes, at) != expectedOffset) {
            return "a batch claims offset " + baseOffset(bytes, at) + " where " + expectedOffset + " is next";
        }
        return null;
    }

    private static int intAt(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xff) << 16 | (bytes[at + 2] & 0xff) << 8 | (bytes[at + 3] & 0xff);
    }

    private static long longAt(byte[] bytes, int at) {
        return (long) intAt(bytes, at) << 32 | (intAt(bytes, at + Integer.BYTES) & 0xffffffffL);
    }
}
