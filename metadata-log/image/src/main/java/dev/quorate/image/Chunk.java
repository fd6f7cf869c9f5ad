package dev.quorate.image;

import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntConsumer;

/**
 * Up to 64 consecutive partitions as rows of primitives: shape ({@link RowShape}), leader epoch, partition epoch and
 * {@code width} replicas. A parallel array has each replica's directory or, in an overflow row, the whole record.
 */
final class Chunk extends PartitionTree {
    static final Chunk EMPTY = new Chunk(new EditToken(), 1, Ints.NONE, new Object[0]);

    private static final int LEADER_EPOCH = 1;
    private static final int PARTITION_EPOCH = 2;
    private static final int REPLICAS = 3;
    private static final int SMALL_CAPACITY = 4;

    private final int width;
    private int[] cells;
    private Object[] references;

    private Chunk(EditToken token, int width, int[] cells, Object[] references) {
        super(token);
        this.width = width;
        this.cells = cells;
        this.references = references;
    }

    static int rowOf(int partition) {
        return partition & (FAN_OUT - 1);
    }

    @Override
    int reach() {
        return BITS;
    }

    @Override
    Chunk chunkOf(int partition) {
        return this;
    }

    boolean has(int row) {
        return start(row) < cells.length && shape(row) != RowShape.ABSENT;
    }

    int leader(int row) {
        if (overflows(row)) {
            return overflow(row).leader();
        }
        int position = RowShape.leaderPosition(shape(row));
        return position == RowShape.NO_POSITION ? PartitionRecord.NO_LEADER : replica(row, position);
    }

    int leaderEpoch(int row) {
        return cells[start(row) + LEADER_EPOCH];
    }

    int partitionEpoch(int row) {
        return cells[start(row) + PARTITION_EPOCH];
    }

    int replicaCount(int row) {
        return overflows(row) ? overflow(row).replicas().length : RowShape.replicaCount(shape(row));
    }

    int replica(int row, int position) {
        return overflows(row) ? overflow(row).replicas()[position] : packedReplica(row, position);
    }

    /** Only of a row that does not overflow. */
    int packedReplica(int row, int position) {
        return cells[start(row) + REPLICAS + position];
    }

    UUID directory(int row, int position) {
        return overflows(row) ? overflow(row).directories().get(position) : (UUID) references[row * width + position];
    }

    int isrSize(int row) {
        return overflows(row) ? overflow(row).isr().length : RowShape.isrSize(shape(row));
    }

    int isrMember(int row, int index) {
        return overflows(row) ? overflow(row).isr()[index] : replica(row, RowShape.isrPosition(shape(row), index));
    }

    int preferredReplica(int row) {
        return replicaCount(row) == 0 ? PartitionRecord.NO_LEADER : replica(row, 0);
    }

    boolean hasReplica(int row, int broker) {
        for (int i = replicaCount(row) - 1; i >= 0; i--) {
            if (replica(row, i) == broker) {
                return true;
            }
        }
        return false;
    }

    boolean isReassigning(int row) {
        return overflows(row) && Partitions.isReassigning(overflow(row));
    }

    /** Replicas that a reassignment is still filling are not missed. */
    boolean isUnderReplicated(int row) {
        return isrSize(row)
                < replicaCount(row) - (overflows(row) ? overflow(row).addingReplicas().length : 0);
    }

    boolean hasElr(int row) {
        return overflows(row) ? Partitions.hasElr(overflow(row)) : RowShape.hasElr(shape(row));
    }

    PartitionRecord unpack(UUID topicId, int partition) {
        int row = rowOf(partition);
        if (overflows(row)) {
            return overflow(row);
        }
        int shape = shape(row);
        int firstReplica = start(row) + REPLICAS;
        int[] replicas = Arrays.copyOfRange(cells, firstReplica, firstReplica + RowShape.replicaCount(shape));
        int[] isr = new int[RowShape.isrSize(shape)];
        for (int i = 0; i < isr.length; i++) {
            isr[i] = replicas[RowShape.isrPosition(shape, i)];
        }
        return new PartitionRecord(
                topicId,
                partition,
                replicas,
                isr,
                Ints.NONE,
                Ints.NONE,
                leader(row),
                RowShape.recoveryState(shape),
                leaderEpoch(row),
                partitionEpoch(row),
                directories(row, replicas.length),
                RowShape.elr(shape, replicas),
                RowShape.lastKnownElr(shape, replicas));
    }

    private List<UUID> directories(int row, int count) {
        if (count == 3) {
            // The usual case, spared the copy that List.of makes of an array.
            return List.of(directory(row, 0), directory(row, 1), directory(row, 2));
        }
        UUID[] directories = new UUID[count];
        for (int i = 0; i < count; i++) {
            directories[i] = directory(row, i);
        }
        return List.of(directories);
    }

    @Override
    Chunk with(PartitionRecord partition, UUID[] directories, EditToken editor) {
        int row = rowOf(partition.partitionId());
        int shape = RowShape.of(partition);
        int replicas = shape == RowShape.OVERFLOW ? 0 : RowShape.replicaCount(shape);
        Chunk chunk = this;
        if (start(row) >= cells.length) {
            chunk = copy(row < SMALL_CAPACITY ? SMALL_CAPACITY : FAN_OUT, Math.max(width, replicas), editor);
        } else if (token != editor || replicas > width) {
            chunk = copy(capacity(), Math.max(width, replicas), editor);
        }
        chunk.write(row, shape, replicas, partition, directories);
        return chunk;
    }

    @Override
    Chunk owning(int partition, EditToken editor) {
        return token == editor ? this : copy(capacity(), width, editor);
    }

    /** As {@link RowShape#after}. */
    int shapeAfter(int row, PartitionChangeRecord change) {
        return RowShape.after(shape(row), change, cells, start(row) + REPLICAS);
    }

    /** Applies a change whose outcome is {@link #shapeAfter}. The caller must own this chunk. */
    void reshape(int row, int shape, PartitionChangeRecord change) {
        int start = start(row);
        cells[start] = shape;
        cells[start + LEADER_EPOCH] += change.leader() == PartitionChangeRecord.LEADER_UNCHANGED ? 0 : 1;
        cells[start + PARTITION_EPOCH]++;
    }

    private void write(int row, int shape, int replicas, PartitionRecord partition, UUID[] directories) {
        int start = start(row);
        cells[start] = shape;
        cells[start + LEADER_EPOCH] = partition.leaderEpoch();
        cells[start + PARTITION_EPOCH] = partition.partitionEpoch();
        for (int i = 0; i < replicas; i++) {
            cells[start + REPLICAS + i] = partition.replicas()[i];
            references[row * width + i] = directories[i];
        }
        if (shape == RowShape.OVERFLOW) {
            references[row * width] = Partitions.withDirectories(partition, List.of(directories));
        }
    }

    private Chunk copy(int capacity, int newWidth, EditToken editor) {
        int stride = REPLICAS + newWidth;
        if (newWidth == width) {
            return new Chunk(
                    editor,
                    width,
                    Arrays.copyOf(cells, capacity * stride),
                    Arrays.copyOf(references, capacity * width));
        }
        Chunk wider = new Chunk(editor, newWidth, new int[capacity * stride], new Object[capacity * newWidth]);
        for (int row = capacity() - 1; row >= 0; row--) {
            System.arraycopy(cells, start(row), wider.cells, row * stride, REPLICAS + width);
            System.arraycopy(references, row * width, wider.references, row * newWidth, width);
        }
        return wider;
    }

    /** Gives back the room that was kept for more partitions. */
    void trim(EditToken editor) {
        int capacity = capacity();
        int rows = capacity;
        while (rows > 0 && !has(rows - 1)) {
            rows--;
        }
        if (token == editor && rows < capacity) {
            cells = Arrays.copyOf(cells, start(rows));
            references = Arrays.copyOf(references, rows * width);
        }
    }

    @Override
    void scan(Topic topic, int first, RowFilter filter, PartitionVisitor visitor) {
        for (int row = 0, rows = capacity(); row < rows; row++) {
            if (shape(row) != RowShape.ABSENT && filter.accepts(this, row)) {
                visitor.visit(topic, first + row);
            }
        }
    }

    @Override
    int nextChunk(int first, long from) {
        return cells.length > 0 && first >= from ? first : -1;
    }

    long heapBytes() {
        long bytes = 0;
        for (int row = capacity() - 1; row >= 0; row--) {
            bytes += has(row) ? HeapBytes.ofRow(this, row) : 0;
        }
        return bytes;
    }

    void compare(Chunk newer, int first, IntConsumer sink) {
        for (int row = 0, rows = Math.max(capacity(), newer.capacity()); row < rows; row++) {
            if (has(row) != newer.has(row) || (has(row) && !sameRow(newer, row))) {
                sink.accept(first + row);
            }
        }
    }

    private boolean sameRow(Chunk other, int row) {
        if (shape(row) != other.shape(row)) {
            return false;
        }
        if (overflows(row)) {
            return overflow(row).equals(other.overflow(row));
        }
        int count = replicaCount(row);
        return Arrays.equals(
                        cells,
                        start(row),
                        start(row) + REPLICAS + count,
                        other.cells,
                        other.start(row),
                        other.start(row) + REPLICAS + count)
                && Arrays.equals(
                        references,
                        row * width,
                        row * width + count,
                        other.references,
                        row * other.width,
                        row * other.width + count);
    }

    int capacity() {
        return references.length / width;
    }

    private int start(int row) {
        return row * (REPLICAS + width);
    }

    int shape(int row) {
        return cells[start(row)];
    }

    private boolean overflows(int row) {
        return shape(row) == RowShape.OVERFLOW;
    }

    private PartitionRecord overflow(int row) {
        return (PartitionRecord) references[row * width];
    }
}
