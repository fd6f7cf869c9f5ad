package dev.quorate.image.codec;

import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads and writes the value of one log record: frame version, record type, record version and body. */
public final class RecordCodec {
    private RecordCodec() {}

    /** A record, and who asked for it if the log says so. */
    public record Attributed(
            MetadataRecord record, @Nullable Origin origin) {}

    public static int size(MetadataRecord record, MetadataVersion version) {
        return size(record, version, null);
    }

    /**
     * The number of bytes that {@link #write} will put.
     *
     * @throws BadRecordException if a string is longer than Kafka can read
     */
    public static int size(MetadataRecord record, MetadataVersion version, @Nullable Origin origin) {
        Output counter = Output.counting();
        new RecordWriter(counter, origin).write(record, version);
        return counter.count();
    }

    public static void write(MetadataRecord record, MetadataVersion version, ByteBuffer target) {
        write(record, version, null, target);
    }

    /**
     * Writes at the buffer's position, in the record version that the metadata version calls for. No field is ever
     * dropped: one that this version cannot hold raises the record version.
     */
    public static void write(
            MetadataRecord record, MetadataVersion version, @Nullable Origin origin, ByteBuffer target) {
        new RecordWriter(Output.to(target), origin).write(record, version);
    }

    public static byte[] toBytes(MetadataRecord record, MetadataVersion version) {
        ByteBuffer bytes = ByteBuffer.allocate(size(record, version));
        write(record, version, bytes);
        return bytes.array();
    }

    /**
     * Consumes the buffer from its position to its limit, which must hold exactly one record. What it allocates is
     * bounded by a small multiple of that length.
     *
     * @throws BadRecordException if the bytes are not a record that this release knows
     */
    public static MetadataRecord read(ByteBuffer value) {
        return new RecordReader(new Input(value)).read();
    }

    /** As {@link #read}, with the origin. */
    public static Attributed readAttributed(ByteBuffer value) {
        RecordReader reader = new RecordReader(new Input(value));
        return new Attributed(reader.read(), reader.origin());
    }
}
