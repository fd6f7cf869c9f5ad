package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A node of the tree that holds one topic's partitions by number: a {@link Chunk}, or a branch above chunks. */
abstract sealed class PartitionTree permits Chunk, Branch {
    static final int BITS = 6;
    static final int FAN_OUT = 1 << BITS;

    final EditToken token;

    PartitionTree(EditToken token) {
        this.token = token;
    }

    /** Partition numbers below {@code 1 << reach()} fit in this node. */
    abstract int reach();

    /** The chunk that would hold the partition, which must be within reach. */
    abstract Chunk chunkOf(int partition);

    /**
     * Stores the partition, which must be within reach, in this node if the editor owns it, or else in a copy.
     *
     * @param directories one for each replica, to store in place of the record's. The array is not kept.
     */
    abstract PartitionTree with(PartitionRecord partition, UUID[] directories, EditToken editor);

    /** This tree, with the chunk of a partition that it has made the editor's to change. */
    abstract PartitionTree owning(int partition, EditToken editor);

    /** Visits the partitions that the filter accepts, in order. {@code first} is this node's lowest number. */
    abstract void scan(Topic topic, int first, RowFilter filter, PartitionVisitor visitor);

    /** The first number of the first chunk that starts at or after {@code from}, or -1 if there is none. */
    abstract int nextChunk(int first, long from);

    /** The heap that the partitions take in those chunks which the other tree does not share. */
    final long bytesNotIn(@Nullable PartitionTree other) {
        long bytes = 0;
        for (int first = nextChunk(0, 0); first >= 0; first = nextChunk(0, (long) first + FAN_OUT)) {
            Chunk chunk = chunkOf(first);
            if (other == null || !other.reaches(first) || other.chunkOf(first) != chunk) {
                bytes += chunk.heapBytes();
            }
        }
        return bytes;
    }

    final boolean reaches(int partition) {
        return partition >= 0 && (long) partition >>> reach() == 0;
    }

    /** Chooses rows of a chunk without unpacking them. */
    @FunctionalInterface
    interface RowFilter {
        RowFilter ALL = (chunk, row) -> true;

        boolean accepts(Chunk chunk, int row);
    }
}
