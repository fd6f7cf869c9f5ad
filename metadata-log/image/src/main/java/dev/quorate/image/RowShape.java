package dev.quorate.image;

import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;

/**
 * The first cell of a packed row: the number of replicas, and the leader and the ISR as positions among them.
 *
 * <pre>
 * bits 0-2 replica count | 3-5 leader's position, 7 for none | 6 recovering | 7-9 ISR size | 10-30 ISR positions
 * </pre>
 *
 * <p>With bit 31 set the partition has eligible leader replicas (ELR), or a last known one. When brokers fail, every
 * partition of a cluster may have them at once, so they must take no more room:
 *
 * <pre>
 * bits 10-24 positions of the ISR, then of the ELR | 25-27 ELR size | 28-30 last known one's position, 7 for none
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

    private static final int ELR_SIZE_SHIFT = 25;
    private static final int LAST_KNOWN_SHIFT = 28;
    private static final int HAS_ELR = 1 << 31;
    private static final int POSITIONS_WITH_ELR = 5;

    private RowShape() {}

    static int of(PartitionRecord partition) {
        int[] replicas = partition.replicas();
        int[] isr = partition.isr();
        if (replicas.length == 0
                || replicas.length > FIELD_MAX
                || isr.length > FIELD_MAX
                || Partitions.isReassigning(partition)) {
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
        shape = withPositions(shape, 0, isr, replicas);
        return shape != OVERFLOW && Partitions.hasElr(partition) ? withElr(shape, partition) : shape;
    }

    private static int withElr(int shape, PartitionRecord partition) {
        int[] elr = partition.eligibleLeaderReplicas();
        int[] lastKnown = partition.lastKnownElr();
        int last = lastKnown.length == 0 ? NO_POSITION : Ints.indexOf(partition.replicas(), lastKnown[0]);
        if (partition.isr().length + elr.length > POSITIONS_WITH_ELR || lastKnown.length > 1 || last < 0) {
            return OVERFLOW;
        }
        int marked = shape | HAS_ELR | (elr.length << ELR_SIZE_SHIFT) | (last << LAST_KNOWN_SHIFT);
        return withPositions(marked, partition.isr().length, elr, partition.replicas());
    }

    private static int withPositions(int shape, int firstField, int[] members, int[] replicas) {
        int filled = shape;
        for (int i = 0; i < members.length; i++) {
            int position = Ints.indexOf(replicas, members[i]);
            if (position < 0) {
                return OVERFLOW;
            }
            filled |= position << (ISR_SHIFT + (firstField + i) * FIELD_BITS);
        }
        return filled;
    }

    /**
     * The shape after the commonest change, that of a recovered partition's ISR or leader alone, which needs no
     * unpacking. Gives {@link #OVERFLOW} for any other, and so for every {@link RiskyElection}.
     *
     * @param first where the row's replicas start in {@code cells}
     */
    static int after(int shape, PartitionChangeRecord change, int[] cells, int first) {
        if (shape == OVERFLOW
                || hasElr(shape)
                || recoveryState(shape) != PartitionRecord.RECOVERED
                || !isOfIsrOrLeader(change)) {
            return OVERFLOW;
        }
        int count = replicaCount(shape);
        int leader = switch (change.leader()) {
            case PartitionChangeRecord.LEADER_UNCHANGED -> leaderPosition(shape);
            case PartitionRecord.NO_LEADER -> NO_POSITION;
            default -> Ints.indexOf(cells, first, count, change.leader());
        };
        int[] isr = change.isr();
        if (leader < 0 || (isr != null && isr.length > FIELD_MAX)) {
            return OVERFLOW;
        }
        if (isr == null) {
            return (shape & ~(FIELD_MAX << LEADER_SHIFT)) | (leader << LEADER_SHIFT);
        }
        int changed = count | (leader << LEADER_SHIFT) | (isr.length << ISR_SIZE_SHIFT);
        for (int i = 0; i < isr.length; i++) {
            int position = Ints.indexOf(cells, first, count, isr[i]);
            if (position < 0) {
                return OVERFLOW;
            }
            changed |= position << (ISR_SHIFT + i * FIELD_BITS);
        }
        return changed;
    }

    private static boolean isOfIsrOrLeader(PartitionChangeRecord change) {
        return change.replicas() == null
                && change.removingReplicas() == null
                && change.addingReplicas() == null
                && change.leaderRecoveryState() == PartitionChangeRecord.RECOVERY_UNCHANGED
                && change.directories() == null
                && change.eligibleLeaderReplicas() == null
                && change.lastKnownElr() == null;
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

    static boolean hasElr(int shape) {
        return (shape & HAS_ELR) != 0;
    }

    static int[] elr(int shape, int[] replicas) {
        int size = hasElr(shape) ? (shape >>> ELR_SIZE_SHIFT) & FIELD_MAX : 0;
        int[] elr = size == 0 ? Ints.NONE : new int[size];
        for (int i = 0; i < size; i++) {
            elr[i] = replicas[isrPosition(shape, isrSize(shape) + i)];
        }
        return elr;
    }

    static int[] lastKnownElr(int shape, int[] replicas) {
        int position = hasElr(shape) ? (shape >>> LAST_KNOWN_SHIFT) & FIELD_MAX : NO_POSITION;
        return position == NO_POSITION ? Ints.NONE : new int[] {replicas[position]};
    }
}
