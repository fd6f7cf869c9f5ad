package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One topic with its partitions. {@link #partition} unpacks a whole partition; the other accessors read one field and
 * allocate nothing. All of them throw {@link NoSuchElementException} for a partition that does not exist.
 */
public final class Topic {
    private final String name;
    private final long idHigh;
    private final long idLow;
    private final PartitionTree rows;
    private final int partitionCount;

    Topic(String name, UUID id, PartitionTree rows, int partitionCount) {
        this.name = name;
        this.idHigh = id.getMostSignificantBits();
        this.idLow = id.getLeastSignificantBits();
        this.rows = rows;
        this.partitionCount = partitionCount;
    }

    public String name() {
        return name;
    }

    public UUID id() {
        return new UUID(idHigh, idLow);
    }

    /** Controllers number partitions from 0 with no gaps. */
    public int partitionCount() {
        return partitionCount;
    }

    public boolean hasPartition(int partition) {
        return rows.reaches(partition) && rows.chunkOf(partition).has(Chunk.rowOf(partition));
    }

    /** The partition as a snapshot would record it, with one directory for each replica. */
    public PartitionRecord partition(int partition) {
        return chunk(partition).unpack(id(), partition);
    }

    /** {@link PartitionRecord#NO_LEADER} if there is none. */
    public int leader(int partition) {
        return chunk(partition).leader(Chunk.rowOf(partition));
    }

    public int leaderEpoch(int partition) {
        return chunk(partition).leaderEpoch(Chunk.rowOf(partition));
    }

    public int partitionEpoch(int partition) {
        return chunk(partition).partitionEpoch(Chunk.rowOf(partition));
    }

    public int replicaCount(int partition) {
        return chunk(partition).replicaCount(Chunk.rowOf(partition));
    }

    public int replica(int partition, int index) {
        return chunk(partition).replica(Chunk.rowOf(partition), Objects.checkIndex(index, replicaCount(partition)));
    }

    /** The log directory of the replica at this index. */
    public UUID directory(int partition, int index) {
        return chunk(partition).directory(Chunk.rowOf(partition), Objects.checkIndex(index, replicaCount(partition)));
    }

    public int preferredReplica(int partition) {
        return chunk(partition).preferredReplica(Chunk.rowOf(partition));
    }

    public boolean hasReplica(int partition, int broker) {
        return chunk(partition).hasReplica(Chunk.rowOf(partition), broker);
    }

    public int isrSize(int partition) {
        return chunk(partition).isrSize(Chunk.rowOf(partition));
    }

    public int isrMember(int partition, int index) {
        return chunk(partition).isrMember(Chunk.rowOf(partition), Objects.checkIndex(index, isrSize(partition)));
    }

    public boolean isrContains(int partition, int broker) {
        Chunk chunk = chunk(partition);
        int row = Chunk.rowOf(partition);
        for (int i = chunk.isrSize(row) - 1; i >= 0; i--) {
            if (chunk.isrMember(row, i) == broker) {
                return true;
            }
        }
        return false;
    }

    public boolean isReassigning(int partition) {
        return chunk(partition).isReassigning(Chunk.rowOf(partition));
    }

    /** Whether the partition has eligible leader replicas, or last known ones. */
    public boolean hasElr(int partition) {
        return chunk(partition).hasElr(Chunk.rowOf(partition));
    }

    /** Unpacks every partition, in order. */
    public void forEachPartition(Consumer<? super PartitionRecord> action) {
        UUID id = id();
        scan(
                PartitionTree.RowFilter.ALL,
                (topic, partition) -> action.accept(rows.chunkOf(partition).unpack(id, partition)));
    }

    PartitionTree rows() {
        return rows;
    }

    void scan(PartitionTree.RowFilter filter, PartitionVisitor visitor) {
        rows.scan(this, 0, filter, visitor);
    }

    private Chunk chunk(int partition) {
        Chunk chunk = rows.reaches(partition) ? rows.chunkOf(partition) : Chunk.EMPTY;
        if (!chunk.has(Chunk.rowOf(partition))) {
            throw new NoSuchElementException("Topic " + name + " has no partition " + partition);
        }
        return chunk;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Topic that
                && idHigh == that.idHigh
                && idLow == that.idLow
                && partitionCount == that.partitionCount
                && name.equals(that.name))) {
            return false;
        }
        boolean[] same = {true};
        Branch.compare(rows, that.rows, 0, partition -> same[0] = false);
        return same[0];
    }

    @Override
    public int hashCode() {
        return Long.hashCode(idHigh ^ idLow);
    }

    @Override
    public String toString() {
        return "Topic[name=" + name + ", id=" + id() + ", partitions=" + partitionCount + "]";
    }
}
