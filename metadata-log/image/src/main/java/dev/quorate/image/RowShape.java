package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;

/**
 * The first cell of a packed row: the number of replicas, and the leader and the ISR as positions among them.
 *
 * <pre>
 * bits 0-2 replica count | 3-5 leader's position, 7 for none | 6 recovering | 7-9 ISR size | 10-30 ISR positions
 * </pre>
 */
final class RowShape {
    static final int ABSENT = 0;

    /** The partition does not fit in a row, and is kept as its record. */
    static final int OVERFLOW = -1;

    static final int NO_POSITION = 7;

    private static final int FIELD_BITS = 3;
    private static final int FIELD_MAX = 7;
    private static final int LEADER_SHIFT = 3;
    private static final int RECOVERY_SHIFT = 6;
    private static final int ISR_SIZE_SHIFT = 7;
    private static final int ISR_SHIFT = 10;

    private RowShape() {}

    static int of(PartitionRecord partition) {
        int[] replicas = partition.replicas();
        int[] isr = partition.isr();
        if (replicas.length == 0
                || replicas.length > FIELD_MAX
                || isr.length > FIELD_MAX
                || Partitions.isReassigning(partition)
                || Partitions.hasElr(partition)) {
            return OVERFLOW;
        }
        int leader = partition.leader() == PartitionRecord.NO_LEADER
                ? NO_POSITION
                : Ints.indexOf(replicas, partition.leader());
        if (leader < 0) {
            return OVERFLOW;
        }
        int shape = replicas.length
                | (leader << LEADER_SHIFT)
                | (partition.leaderRecoveryState() << RECOVERY_SHIFT)
                | (isr.length << ISR_SIZE_SHIFT);
        for (int i = 0; i < isr.length; i++) {
            int position = Ints.indexOf(replicas, isr[i]);
            if (position < 0) {
                return OVERFLOW;
            }
            shape |= position << (ISR_SHIFT + i * FIELD_BITS);
        }
        return shape;
    }

    static int replicaCount(int shape) {
        return shape & FIELD_MAX;
    }

    static int leaderPosition(int shape) {
        return (shape >>> LEADER_SHIFT) & FIELD_MAX;
    }

    static byte recoveryState(int shape) {
        return (byte) ((shape >>> RECOVERY_SHIFT) & 1);
    }

    static int isrSize(int shape) {
        return (shape >>> ISR_SIZE_SHIFT) & FIELD_MAX;
    }

    static int isrPosition(int shape, int index) {
        return (shape >>> (ISR_SHIFT + index * FIELD_BITS)) & FIELD_MAX;
    }
}
