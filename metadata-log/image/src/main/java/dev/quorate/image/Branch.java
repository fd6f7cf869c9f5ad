package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.IntConsumer;

/** Up to 64 subtrees of a large topic's partitions. A missing subtree is {@link Chunk#EMPTY}. */
final class Branch extends PartitionTree {
    private final int childReach;
    private PartitionTree[] children;

    private Branch(int childReach, PartitionTree[] children, EditToken token) {
        super(token);
        this.childReach = childReach;
        this.children = children;
    }

    /** A level above {@code rows}, reaching 64 times as far. */
    static Branch above(PartitionTree rows, EditToken token) {
        return new Branch(rows.reach(), new PartitionTree[] {rows}, token);
    }

    @Override
    int reach() {
        return childReach + BITS;
    }

    @Override
    Chunk chunkOf(int partition) {
        return child(indexOf(partition)).chunkOf(partition);
    }

    @Override
    PartitionTree with(PartitionRecord partition, UUID[] directories, EditToken editor) {
        int index = indexOf(partition.partitionId());
        PartitionTree child = child(index);
        while (child.reach() < childReach) {
            child = above(child, editor);
        }
        Branch branch = token == editor ? this : new Branch(childReach, children.clone(), editor);
        if (index >= children.length) {
            int oldLength = children.length;
            branch.children = Arrays.copyOf(children, index + 1);
            Arrays.fill(branch.children, oldLength, index, Chunk.EMPTY);
        }
        branch.children[index] = child.with(partition, directories, editor);
        return branch;
    }

    @Override
    PartitionTree owning(int partition, EditToken editor) {
        int index = indexOf(partition);
        Branch branch = token == editor ? this : new Branch(childReach, children.clone(), editor);
        branch.children[index] = children[index].owning(partition, editor);
        return branch;
    }

    @Override
    void scan(Topic topic, int first, RowFilter filter, PartitionVisitor visitor) {
        for (int i = 0; i < children.length; i++) {
            children[i].scan(topic, first + (i << childReach), filter, visitor);
        }
    }

    @Override
    int nextChunk(int first, long from) {
        for (long i = Math.max(0, from - first) >> childReach; i < children.length; i++) {
            int found = children[(int) i].nextChunk(first + ((int) i << childReach), from);
            if (found >= 0) {
                return found;
            }
        }
        return -1;
    }

    /** Visits the numbers of the partitions that differ, without entering the nodes that both trees share. */
    static void compare(PartitionTree before, PartitionTree after, int first, IntConsumer sink) {
        if (before == after) {
            return;
        }
        if (before instanceof Chunk older && after instanceof Chunk newer) {
            older.compare(newer, first, sink);
            return;
        }
        int reach = Math.max(before.reach(), after.reach());
        for (int i = 0; i < FAN_OUT; i++) {
            compare(subtree(before, reach, i), subtree(after, reach, i), first + (i << (reach - BITS)), sink);
        }
    }

    /** A lower tree counts as the first subtree of a higher one. */
    private static PartitionTree subtree(PartitionTree rows, int reach, int index) {
        if (rows instanceof Branch branch && branch.reach() == reach) {
            return branch.child(index);
        }
        return index == 0 ? rows : Chunk.EMPTY;
    }

    private int indexOf(int partition) {
        return (partition >>> childReach) & (FAN_OUT - 1);
    }

    private PartitionTree child(int index) {
        return index < children.length ? children[index] : Chunk.EMPTY;
    }
}
