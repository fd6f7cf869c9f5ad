package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The CRC-32C of Kafka's batches, with which Quorate's own small files also end each of their parts. */
final class Checksums {
    private Checksums() {}

    static int of(byte[] bytes, int at, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, at, length);
        return (int) checksum.getValue();
    }

    /** Whether these bytes are all there, with their checksum after them. */
    static boolean follows(byte[] bytes, int at, int length) {
        return length <= bytes.length - at - Integer.BYTES
                && ByteBuffer.wrap(bytes).getInt(at + length) == of(bytes, at, length);
    }
}
