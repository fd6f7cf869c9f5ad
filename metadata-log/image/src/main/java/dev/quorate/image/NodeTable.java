package dev.quorate.image;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;

/** The registrations of brokers or of controllers, sorted by node id. An edit copies the table. */
final class NodeTable<V> {
    private final int[] ids;
    private final List<V> values;
    private final ToLongFunction<V> weigher;
    private final long heapBytes;

    /** Looked into for each replica of a decision, where a binary search's branches cost more than all else. */
    private final Int2IntHashMap positions = new Int2IntHashMap(-1);

    NodeTable(ToLongFunction<V> weigher) {
        this(new int[0], List.of(), weigher, 0);
    }

    private NodeTable(int[] ids, List<V> values, ToLongFunction<V> weigher, long heapBytes) {
        this.weigher = weigher;
        this.heapBytes = heapBytes;
        this.ids = ids;
        this.values = values;
        for (int i = 0; i < ids.length; i++) {
            positions.put(ids[i], i);
        }
    }

    @Nullable
    V get(int id) {
        int index = positions.get(id);
        return index < 0 ? null : values.get(index);
    }

    List<V> values() {
        return values;
    }

    long heapBytes() {
        return heapBytes;
    }

    NodeTable<V> with(int id, V value) {
        long bytes = heapBytes + weigher.applyAsLong(value);
        List<V> edited = new ArrayList<>(values);
        int index = Arrays.binarySearch(ids, id);
        if (index >= 0) {
            V replaced = edited.set(index, value);
            return new NodeTable<>(ids, List.copyOf(edited), weigher, bytes - weigher.applyAsLong(replaced));
        }
        edited.add(-index - 1, value);
        return new NodeTable<>(Ints.inserting(ids, -index - 1, id), List.copyOf(edited), weigher, bytes);
    }

    NodeTable<V> without(int id) {
        int index = Arrays.binarySearch(ids, id);
        if (index < 0) {
            return this;
        }
        List<V> edited = new ArrayList<>(values);
        V removed = edited.remove(index);
        int[] fewer = Arrays.copyOf(ids, ids.length - 1);
        System.arraycopy(ids, index + 1, fewer, index, fewer.length - index);
        return new NodeTable<>(fewer, List.copyOf(edited), weigher, heapBytes - weigher.applyAsLong(removed));
    }

    void changesTo(NodeTable<V> newer, Consumer<Change<V>> sink) {
        if (this == newer) {
            return;
        }
        for (int i = 0; i < ids.length; i++) {
            Change.report(values.get(i), newer.get(ids[i]), sink);
        }
        for (int i = 0; i < newer.ids.length; i++) {
            if (get(newer.ids[i]) == null) {
                sink.accept(new Change<>(null, newer.values.get(i)));
            }
        }
    }
}
