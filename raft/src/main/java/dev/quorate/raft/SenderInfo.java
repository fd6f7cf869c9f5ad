package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a Quorate node says of itself on every request and response, in tagged fields that stock Kafka skips.
 *
 * @param historyId null matches every history
 * @param controller null unless the sender is a controller that states one
 */
public record SenderInfo(
        @Nullable UUID historyId,
        DiskState diskState,
        @Nullable ControllerInfo controller) {
    /** Stands in on a message that has none, such as stock Kafka's. */
    public static final SenderInfo ABSENT = new SenderInfo(null, DiskState.UNSTATED, null);

    private static final DiskState[] DISK_STATES = DiskState.values();
    private static final int SIZE_WITH_ID = 1 + 2 * Long.BYTES;

    /** The state of a node's disk. The order is on the wire: add only at the end. */
    public enum DiskState {
        /** The sender is stock Kafka. */
        UNSTATED,
        /** Holds all that it has acknowledged, and remembers its vote. */
        INTACT,
        /** Has never held a record, as far as it knows. */
        EMPTY,
        /** In repair, and may lack records that it acknowledged. */
        LOST_RECORDS,
        /** In repair, and may also have forgotten an epoch or a vote. */
        LOST_VOTE;

        public boolean inRepair() {
            return this == LOST_RECORDS || this == LOST_VOTE;
        }
    }

    /** For a leader's response to a voter that holds less than it has acknowledged. */
    public SenderInfo tellingOfLoss() {
        return new SenderInfo(
                historyId, diskState, Objects.requireNonNull(controller).tellingOfLoss());
    }

    /** All but the controller's part, which has a field of its own. */
    @SuppressWarnings("EnumOrdinal") // The order of Condition is part of the format.
    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(historyId == null ? 1 : SIZE_WITH_ID);
        bytes.put((byte) diskState.ordinal());
        if (historyId != null) {
            bytes.putLong(historyId.getMostSignificantBits()).putLong(historyId.getLeastSignificantBits());
        }
        return bytes.array();
    }

    /** Reads the tagged field, which is null on a stock node's messages. */
    public static SenderInfo fromBytes(byte @Nullable [] field, @Nullable ControllerInfo controller) {
        if (field == null || field.length == 0) {
            return ABSENT;
        }
        ByteBuffer bytes = ByteBuffer.wrap(field);
        int code = Byte.toUnsignedInt(bytes.get());
        UUID historyId = field.length < SIZE_WITH_ID ? null : new UUID(bytes.getLong(), bytes.getLong());
        return new SenderInfo(
                historyId, code < DISK_STATES.length ? DISK_STATES[code] : DiskState.UNSTATED, controller);
    }
}
