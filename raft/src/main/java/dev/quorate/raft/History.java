package dev.quorate.raft;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart two logs of one cluster that may reuse offsets. Founding, recovery and restore make a new id.
 *
 * <p>Stock brokers know nothing of these ids, and show only the epoch and offset at which their copy ends. So a founder
 * begins at a random epoch, and writes it into the id: a copy that ends in an earlier epoch is then known to be foreign,
 * however far the new log has grown.
 *
 * @param settled false until a record has committed under this id: a founder may die and another take its place.
 *     Recovery and restore write settled ids.
 */
public record History(UUID id, boolean settled) {
    private static final int LOWEST_FIRST_EPOCH = 10_000;
    private static final int FIRST_EPOCHS = 40_000;
    /** Founded histories begin closer together than this, and a recovery skips at least twice as many epochs. */
    private static final int RECOVERY_GAP = LOWEST_FIRST_EPOCH + FIRST_EPOCHS;
    /** The first quarter of every id whose second quarter is its first epoch. */
    private static final int FOUNDED = 0x666e6464;

    /** The epoch in which a log is founded. */
    public static int firstEpochFrom(long randomBits) {
        return LOWEST_FIRST_EPOCH + Math.floorMod(randomBits, FIRST_EPOCHS);
    }

    public static History founded(int epoch, long randomBits) {
        // In an early epoch a stock voter has stood first, and may have given brokers records that never committed.
        long firstEpoch = epoch < LOWEST_FIRST_EPOCH ? 0 : epoch;
        return new History(new UUID((long) FOUNDED << Integer.SIZE | firstEpoch, randomBits), false);
    }

    /** The epoch before which that history has no record, or 0 if it does not say. */
    public static int firstEpochOf(@Nullable UUID id) {
        long high = id == null ? 0 : id.getMostSignificantBits();
        return high >>> Integer.SIZE == FOUNDED ? (int) high : 0;
    }

    /** Whether a history in the first epoch came from a recovery that set aside the one in the second. */
    public static boolean replaces(int epoch, int otherEpoch) {
        return (long) epoch - otherEpoch >= RECOVERY_GAP;
    }
}
