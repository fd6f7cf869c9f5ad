package dev.quorate.node.rpc;

import java.util.UUID;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.Uuid;

/** Converts between the wire's ids and ours. */
public final class Ids {
    private Ids() {}

    public static UUID fromWire(Uuid id) {
        return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    public static Uuid toWire(UUID id) {
        return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    /** Kafka's 22-character form. */
    public static String text(UUID id) {
        return toWire(id).toString();
    }

    /** A fresh id that is none of Kafka's reserved ones and whose text does not look like a command-line flag. */
    public static UUID random(RandomGenerator random) {
        while (true) {
            UUID id = new UUID(random.nextLong(), random.nextLong());
            if (id.getMostSignificantBits() != 0 && !text(id).startsWith("-")) {
                return id;
            }
        }
    }
}
