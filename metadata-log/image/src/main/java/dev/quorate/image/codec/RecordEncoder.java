package dev.quorate.image.codec;

import dev.quorate.image.BadRecordException;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Encodes one record after another in a buffer that it reuses, since a batch needs each one's size first. For one thread. */
public final class RecordEncoder {
    private final Output output = new Output();

    /**
     * Encodes in the record version that the metadata version calls for, and returns the number of bytes. No field is
     * ever dropped: one that this version cannot hold raises the record version.
     *
     * @throws BadRecordException if a string is longer than Kafka can read
     */
    public int encode(MetadataRecord record, MetadataVersion version, @Nullable Origin origin) {
        output.clear();
        new RecordWriter(output, origin).write(record, version);
        return output.size();
    }

    /** Puts the record that was encoded last at the buffer's position. */
    public void copyTo(ByteBuffer target) {
        output.copyTo(target);
    }

    /** Encodes a record that has no origin, into the buffer that {@code room} gives for its size. */
    public void write(MetadataRecord record, MetadataVersion version, IntFunction<ByteBuffer> room) {
        copyTo(room.apply(encode(record, version, null)));
    }
}
