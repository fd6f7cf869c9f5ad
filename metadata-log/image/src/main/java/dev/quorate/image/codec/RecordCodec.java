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

    public static byte[] toBytes(MetadataRecord record, MetadataVersion version) {
        return toBytes(record, version, null);
    }

    /** As {@link RecordEncoder#encode}, which is quicker for many. */
    public static byte[] toBytes(MetadataRecord record, MetadataVersion version, @Nullable Origin origin) {
        var encoder = new RecordEncoder();
        ByteBuffer bytes = ByteBuffer.allocate(encoder.encode(record, version, origin));
        encoder.copyTo(bytes);
        return bytes.array();
    }

    /**
     * Reads a heap buffer from its position to its limit, which must hold exactly one record. What it allocates is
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
