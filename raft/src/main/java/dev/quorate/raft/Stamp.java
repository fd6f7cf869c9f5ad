package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a Quorate node says of itself on every request and response, in tagged fields that stock Kafka skips.
 *
 * @param historyId null matches every history
 * @param standing null unless the sender is a controller that states one
 */
public record Stamp(
        @Nullable UUID historyId,
        Condition condition,
        @Nullable Standing standing) {
    /** Stands in for the stamp of a message that has none. */
    public static final Stamp ABSENT = new Stamp(null, Condition.UNSTATED, null);

    private static final Condition[] CONDITIONS = Condition.values();
    private static final int SIZE_WITH_ID = 1 + 2 * Long.BYTES;

    /** The state of a node's disk. The order is on the wire: add only at the end. */
    public enum Condition {
        UNSTATED,
        SOUND,
        /** Has never held a record, as far as it knows. */
        EMPTY,
        /** May lack records that it acknowledged. */
        REPAIRING,
        /** In repair, and may also have forgotten an epoch or a vote. */
        AMNESIC;

        public boolean inRepair() {
            return this == REPAIRING || this == AMNESIC;
        }
    }

    /** All but the standing, which has a field of its own. */
    @SuppressWarnings("EnumOrdinal") // The order of Condition is part of the format.
    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(historyId == null ? 1 : SIZE_WITH_ID);
        bytes.put((byte) condition.ordinal());
        if (historyId != null) {
            bytes.putLong(historyId.getMostSignificantBits()).putLong(historyId.getLeastSignificantBits());
        }
        return bytes.array();
    }

    /** Reads the tagged field, which is null on a stock node's messages. */
    public static Stamp fromBytes(byte @Nullable [] field, @Nullable Standing standing) {
        if (field == null || field.length == 0) {
            return ABSENT;
        }
        ByteBuffer bytes = ByteBuffer.wrap(field);
        int code = Byte.toUnsignedInt(bytes.get());
        UUID historyId = field.length < SIZE_WITH_ID ? null : new UUID(bytes.getLong(), bytes.getLong());
        return new Stamp(historyId, code < CONDITIONS.length ? CONDITIONS[code] : Condition.UNSTATED, standing);
    }
}
