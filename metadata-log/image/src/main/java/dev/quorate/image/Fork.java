package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import java.util.UUID;
import java.util.function.IntConsumer;

/** Up to 64 subtrees of a large topic's partitions. A missing subtree is {@link Chunk#EMPTY}. */
final class Fork extends Rows {
    private final int childReach;
    private Rows[] children;

    private Fork(int childReach, Rows[] children, Owner owner) {
        super(owner);
        this.childReach = childReach;
        this.children = children;
    }

    /** A level above {@code rows}, reaching 64 times as far. */
    static Fork above(Rows rows, Owner owner) {
        return new Fork(rows.reach(), new Rows[] {rows}, owner);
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
    Rows with(PartitionRecord partition, UUID[] directories, Owner editor) {
        int index = indexOf(partition.partitionId());
        Rows child = child(index);
        while (child.reach() < childReach) {
            child = above(child, editor);
        }
        Fork fork = owner == editor ? this : new Fork(childReach, children.clone(), editor);
        if (index >= children.length) {
            int oldLength = children.length;
            fork.children = Arrays.copyOf(children, index + 1);
            Arrays.fill(fork.children, oldLength, index, Chunk.EMPTY);
        }
        fork.children[index] = child.with(partition, directories, editor);
        return fork;
    }

    @Override
    Rows owning(int partition, Owner editor) {
        int index = indexOf(partition);
        Fork fork = owner == editor ? this : new Fork(childReach, children.clone(), editor);
        fork.children[index] = children[index].owning(partition, editor);
        return fork;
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
    static void compare(Rows before, Rows after, int first, IntConsumer sink) {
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
    private static Rows subtree(Rows rows, int reach, int index) {
        if (rows instanceof Fork fork && fork.reach() == reach) {
            return fork.child(index);
        }
        return index == 0 ? rows : Chunk.EMPTY;
    }

    private int indexOf(int partition) {
        return (partition >>> childReach) & (FAN_OUT - 1);
    }

    private Rows child(int index) {
        return index < children.length ? children[index] : Chunk.EMPTY;
    }
}
