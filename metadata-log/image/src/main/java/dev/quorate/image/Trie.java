package dev.quorate.image;

import java.util.AbstractCollection;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongBiFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A persistent hash trie of values that carry their own keys. Its shape, and so its order, depends only on the keys
 * that it holds. Unequal keys must have unequal {@code toString()}.
 *
 * <p>An edit changes in place the nodes that its {@link EditToken} has copied before, so only the trie that it returns
 * may be used afterwards. Tries made under another token are never affected.
 */
@SuppressWarnings("unchecked") // A slot holds either a Node or a V.
final class Trie<K, V> extends AbstractCollection<V> {
    private static final Node NO_NODE = new Node(0, new Object[0], new EditToken());

    private final Kind<K, V> kind;
    private final Node root;
    private final int size;
    private final long heapBytes;

    private record Kind<K, V>(Function<V, K> keyOf, ToLongFunction<V> weigher) {}

    private static final class Node {
        int branches;
        Object[] slots;
        final EditToken token;

        Node(int branches, Object[] slots, EditToken token) {
            this.branches = branches;
            this.slots = slots;
            this.token = token;
        }

        int indexOf(int branch) {
            return Integer.bitCount(branches & (branch - 1));
        }

        @Nullable
        Object at(int branch) {
            return (branches & branch) == 0 ? null : slots[indexOf(branch)];
        }

        Node replacing(int branch, Object slot, EditToken editor) {
            Node node = token == editor ? this : new Node(branches, slots.clone(), editor);
            node.slots[indexOf(branch)] = slot;
            return node;
        }

        Node adding(int branch, Object slot, EditToken editor) {
            int index = indexOf(branch);
            Object[] more = Arrays.copyOf(slots, slots.length + 1);
            System.arraycopy(slots, index, more, index + 1, slots.length - index);
            more[index] = slot;
            return reshaped(branches | branch, more, editor);
        }

        Node removing(int branch, EditToken editor) {
            int index = indexOf(branch);
            Object[] fewer = Arrays.copyOf(slots, slots.length - 1);
            System.arraycopy(slots, index + 1, fewer, index, fewer.length - index);
            return reshaped(branches & ~branch, fewer, editor);
        }

        private Node reshaped(int newBranches, Object[] newSlots, EditToken editor) {
            if (token != editor) {
                return new Node(newBranches, newSlots, editor);
            }
            branches = newBranches;
            slots = newSlots;
            return this;
        }
    }

    private Trie(Kind<K, V> kind, Node root, int size, long heapBytes) {
        this.kind = kind;
        this.root = root;
        this.size = size;
        this.heapBytes = heapBytes;
    }

    /** For an index of values that are weighed elsewhere. */
    static <K, V> Trie<K, V> keyedBy(Function<V, K> keyOf) {
        return keyedBy(keyOf, value -> 0);
    }

    /** @param weigher the heap that a value takes. It must give the same for as long as the trie holds the value. */
    static <K, V> Trie<K, V> keyedBy(Function<V, K> keyOf, ToLongFunction<V> weigher) {
        return new Trie<>(new Kind<>(keyOf, weigher), NO_NODE, 0, 0);
    }

    long heapBytes() {
        return heapBytes;
    }

    @Nullable
    V get(K key) {
        int hash = TrieHash.of(key);
        Object slot = root;
        for (int depth = 0; slot instanceof Node node; depth++) {
            slot = node.at(TrieHash.branch(key, hash, depth));
        }
        return slot != null && key.equals(key(slot)) ? (V) slot : null;
    }

    /** Adds the value, or replaces the one with its key. */
    Trie<K, V> with(V value, EditToken token) {
        K key = key(value);
        V replaced = get(key);
        long bytes = heapBytes + weigh(value) - weigh(replaced);
        return new Trie<>(
                kind, put(root, 0, key, TrieHash.of(key), value, token), replaced == null ? size + 1 : size, bytes);
    }

    Trie<K, V> without(K key, EditToken token) {
        V removed = get(key);
        if (removed == null) {
            return this;
        }
        return new Trie<>(kind, remove(root, 0, key, TrieHash.of(key), token), size - 1, heapBytes - weigh(removed));
    }

    private long weigh(@Nullable V value) {
        return value == null ? 0 : kind.weigher.applyAsLong(value);
    }

    private Node put(Node node, int depth, K key, int hash, Object value, EditToken token) {
        int branch = TrieHash.branch(key, hash, depth);
        Object slot = node.at(branch);
        if (slot == null) {
            return node.adding(branch, value, token);
        }
        if (slot instanceof Node child) {
            Node edited = put(child, depth + 1, key, hash, value, token);
            return edited == child ? node : node.replacing(branch, edited, token);
        }
        K resident = key(slot);
        if (resident.equals(key)) {
            return node.replacing(branch, value, token);
        }
        Node split = new Node(TrieHash.branch(resident, TrieHash.of(resident), depth + 1), new Object[] {slot}, token);
        return node.replacing(branch, put(split, depth + 1, key, hash, value, token), token);
    }

    private Node remove(Node node, int depth, K key, int hash, EditToken token) {
        int branch = TrieHash.branch(key, hash, depth);
        if (!(node.at(branch) instanceof Node child)) {
            return node.removing(branch, token);
        }
        Node edited = remove(child, depth + 1, key, hash, token);
        boolean loneValue = edited.slots.length == 1 && !(edited.slots[0] instanceof Node);
        return node.replacing(branch, loneValue ? edited.slots[0] : edited, token);
    }

    /** Reports the values that differ by {@code equals}, without entering the nodes that both tries share. */
    void changesTo(Trie<K, V> newer, Consumer<Change<V>> sink) {
        compare(root, newer.root, 0, (before, after) -> Change.report(before, after, sink));
    }

    /** The weight of the values that the other trie does not share. */
    long bytesNotIn(Trie<K, V> other) {
        return bytesNotIn(other, (own, counterpart) -> weigh(own));
    }

    /** Sums over the values that the other trie does not share, each with the one that it has for the same key. */
    long bytesNotIn(Trie<K, V> other, ToLongBiFunction<V, @Nullable V> unshared) {
        long[] bytes = {0};
        compare(root, other.root, 0, (own, counterpart) -> {
            if (own != null) {
                bytes[0] += unshared.applyAsLong(own, counterpart);
            }
        });
        return bytes[0];
    }

    private void compare(
            @Nullable Object before, @Nullable Object after, int depth, BiConsumer<@Nullable V, @Nullable V> sink) {
        if (before == after) {
            return;
        }
        boolean values = !(before instanceof Node) && !(after instanceof Node);
        if (values && (before == null || after == null || key(before).equals(key(after)))) {
            sink.accept((V) before, (V) after);
            return;
        }
        Node older = asNode(before, depth);
        Node newer = asNode(after, depth);
        for (int rest = older.branches | newer.branches; rest != 0; rest &= rest - 1) {
            int branch = Integer.lowestOneBit(rest);
            compare(older.at(branch), newer.at(branch), depth + 1, sink);
        }
    }

    private Node asNode(@Nullable Object slot, int depth) {
        if (slot == null) {
            return NO_NODE;
        }
        if (slot instanceof Node node) {
            return node;
        }
        K key = key(slot);
        return new Node(TrieHash.branch(key, TrieHash.of(key), depth), new Object[] {slot}, NO_NODE.token);
    }

    private K key(Object value) {
        return kind.keyOf.apply((V) value);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void forEach(Consumer<? super V> action) {
        visit(root, action);
    }

    private void visit(Node node, Consumer<? super V> action) {
        for (Object slot : node.slots) {
            if (slot instanceof Node child) {
                visit(child, action);
            } else {
                action.accept((V) slot);
            }
        }
    }

    /**
     * Visits the values in order, from the place where the key is or would be, for as long as the visitor returns true.
     * Returns whether it got to the end.
     *
     * @param start null for the beginning
     */
    boolean visitFrom(@Nullable K start, Predicate<V> visitor) {
        return visitFrom(root, 0, start, visitor);
    }

    private boolean visitFrom(Node node, int depth, @Nullable K start, Predicate<V> visitor) {
        int index = 0;
        if (start != null) {
            int branch = TrieHash.branch(start, TrieHash.of(start), depth);
            Object slot = node.at(branch);
            index = node.indexOf(branch);
            if (slot instanceof Node || (slot != null && !start.equals(key(slot)))) {
                // Another key's value comes before or after the start as it would if both were there.
                if (!visitFrom(asNode(slot, depth + 1), depth + 1, start, visitor)) {
                    return false;
                }
                index++;
            }
        }
        for (; index < node.slots.length; index++) {
            Object slot = node.slots[index];
            if (!(slot instanceof Node child ? visitFrom(child, depth + 1, null, visitor) : visitor.test((V) slot))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Iterator<V> iterator() {
        return new Walk<>(root, size);
    }

    private static final class Walk<V> implements Iterator<V> {
        private Position position;
        private int remaining;

        private static final class Position {
            final Object[] slots;
            final @Nullable Position parent;
            int next;

            Position(Node node, @Nullable Position parent) {
                this.slots = node.slots;
                this.parent = parent;
            }
        }

        Walk(Node root, int size) {
            position = new Position(root, null);
            remaining = size;
        }

        @Override
        public boolean hasNext() {
            return remaining > 0;
        }

        @Override
        public V next() {
            if (remaining == 0) {
                throw new NoSuchElementException();
            }
            remaining--;
            while (true) {
                if (position.next == position.slots.length) {
                    position = Objects.requireNonNull(position.parent);
                    continue;
                }
                Object slot = position.slots[position.next++];
                if (!(slot instanceof Node child)) {
                    return (V) slot;
                }
                position = new Position(child, position);
            }
        }
    }
}
