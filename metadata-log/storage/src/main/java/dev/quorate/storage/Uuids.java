package dev.quorate.storage;

import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.Uuid;

/** Ids in the forms that Kafka's files use. */
public final class Uuids {
    /** The text is URL-safe Base64, six bits a digit. */
    private static final int FIRST_DIGIT_SHIFT = Long.SIZE - 6;

    private static final int DASH_DIGIT = 62;

    private Uuids() {}

    public static UUID fromKafka(Uuid id) {
        return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    public static Uuid toKafka(UUID id) {
        return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    /** Kafka's 22-character form. */
    public static String text(UUID id) {
        return toKafka(id).toString();
    }

    /** Throws {@link IllegalArgumentException} unless the text is in Kafka's form. */
    public static UUID parse(String text) {
        return fromKafka(Uuid.fromString(text));
    }

    /** A fresh id that is none of Kafka's reserved ones and whose text does not look like a command-line flag. */
    public static UUID random(RandomGenerator random) {
        // One draw, since a secure source charges by the call.
        var bytes = ByteBuffer.allocate(2 * Long.BYTES);
        while (true) {
            random.nextBytes(bytes.array());
            UUID id = new UUID(bytes.getLong(0), bytes.getLong(Long.BYTES));
            if (id.getMostSignificantBits() != 0 && id.getMostSignificantBits() >>> FIRST_DIGIT_SHIFT != DASH_DIGIT) {
                return id;
            }
        }
    }
}
