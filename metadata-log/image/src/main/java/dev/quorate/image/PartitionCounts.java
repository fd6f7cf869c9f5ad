package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import org.agrona.collections.Int2IntHashMap;

/** Counts of partitions, kept up to date by replay so that nobody scans to learn them. Frozen with its image. */
final class PartitionCounts {
    private static final int REPLICAS = 0;
    private static final int LEADERS = 1;
    private static final int PREFERRED = 2;
    private static final int COUNTERS = 3;
    private static final Int2IntHashMap NO_STARTS = new Int2IntHashMap(-1);

    /** Where each broker's counters start. It is replaced and never changed, so copies share it. */
    private Int2IntHashMap starts = NO_STARTS;

    private int[] counts = Ints.NONE;
    int partitions;
    int leaderless;
    int reassigning;
    int imbalanced;
    int withElr;
    int underReplicated;

    /** These two only grow. They say nothing of the state, so a snapshot starts them at 0. */
    long uncleanElections;

    long eligibleReplicaElections;
    long heapBytes;

    PartitionCounts copy() {
        PartitionCounts copy = new PartitionCounts();
        copy.starts = starts;
        copy.counts = counts.clone();
        copy.partitions = partitions;
        copy.leaderless = leaderless;
        copy.reassigning = reassigning;
        copy.imbalanced = imbalanced;
        copy.withElr = withElr;
        copy.underReplicated = underReplicated;
        copy.uncleanElections = uncleanElections;
        copy.eligibleReplicaElections = eligibleReplicaElections;
        copy.heapBytes = heapBytes;
        return copy;
    }

    BrokerLoad load(int broker) {
        int at = starts.get(broker);
        return at < 0
                ? new BrokerLoad(0, 0, 0)
                : new BrokerLoad(counts[at + REPLICAS], counts[at + LEADERS], counts[at + PREFERRED]);
    }

    /** Adds a stored partition to every count, or with a weight of -1 takes it out. */
    void count(Chunk chunk, int row, int weight) {
        int shape = chunk.shape(row);
        partitions += weight;
        heapBytes += weight * HeapBytes.ofRow(chunk, row);
        if (shape == RowShape.OVERFLOW) {
            countOverflow(chunk, row, weight);
            return;
        }
        for (int i = RowShape.replicaCount(shape) - 1; i >= 0; i--) {
            countReplica(chunk.packedReplica(row, i), i, weight);
        }
        countShape(chunk, row, weight);
    }

    /** As {@link #count}, but only for what a packed row's shape says. Its replicas stay counted. */
    void countShape(Chunk chunk, int row, int weight) {
        int shape = chunk.shape(row);
        int position = RowShape.leaderPosition(shape);
        int leader = position == RowShape.NO_POSITION ? PartitionRecord.NO_LEADER : chunk.packedReplica(row, position);
        countLeader(leader, chunk.packedReplica(row, 0), weight);
        withElr += RowShape.hasElr(shape) ? weight : 0;
        underReplicated += RowShape.isrSize(shape) < RowShape.replicaCount(shape) ? weight : 0;
    }

    private void countOverflow(Chunk chunk, int row, int weight) {
        for (int i = chunk.replicaCount(row) - 1; i >= 0; i--) {
            countReplica(chunk.replica(row, i), i, weight);
        }
        countLeader(chunk.leader(row), chunk.preferredReplica(row), weight);
        reassigning += chunk.isReassigning(row) ? weight : 0;
        withElr += chunk.hasElr(row) ? weight : 0;
        underReplicated += chunk.isUnderReplicated(row) ? weight : 0;
    }

    private void countReplica(int broker, int position, int weight) {
        int at = countersOf(broker);
        counts[at + REPLICAS] += weight;
        if (position == 0) {
            counts[at + PREFERRED] += weight;
        }
    }

    private void countLeader(int leader, int preferred, int weight) {
        if (leader == PartitionRecord.NO_LEADER) {
            leaderless += weight;
        } else {
            int at = countersOf(leader);
            counts[at + LEADERS] += weight;
        }
        if (leader != preferred) {
            imbalanced += weight;
        }
    }

    void countElection(PartitionRecord before, PartitionRecord after) {
        RiskyElection election = RiskyElection.between(before, after);
        if (election == RiskyElection.UNCLEAN) {
            uncleanElections++;
        } else if (election == RiskyElection.FROM_ELIGIBLE_REPLICAS) {
            eligibleReplicaElections++;
        }
    }

    private int countersOf(int broker) {
        int start = starts.get(broker);
        return start < 0 ? addCountersOf(broker) : start;
    }

    private int addCountersOf(int broker) {
        int start = counts.length;
        counts = Arrays.copyOf(counts, start + COUNTERS);
        starts = new Int2IntHashMap(starts);
        starts.put(broker, start);
        return start;
    }
}
