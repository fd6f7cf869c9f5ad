package dev.quorate.image;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A small immutable map, sorted by name and held in one array. An edit copies the array. */
@SuppressWarnings("unchecked") // Names and values alternate in one array.
final class NameMap<V> extends AbstractMap<String, V> {
    private static final NameMap<Object> EMPTY = new NameMap<>(new Object[0]);

    private final Object[] pairs;

    private NameMap(Object[] pairs) {
        this.pairs = pairs;
    }

    static <V> NameMap<V> empty() {
        return (NameMap<V>) EMPTY;
    }

    /** Sets the name's value, or removes it if the value is null. */
    NameMap<V> with(String name, @Nullable V value) {
        int index = search(name);
        if (index < 0) {
            return value == null ? this : inserting(-index - 1, name, value);
        }
        if (value == null) {
            return removing(index);
        }
        Object[] changed = pairs.clone();
        changed[2 * index + 1] = value;
        return new NameMap<>(changed);
    }

    private NameMap<V> inserting(int index, String name, V value) {
        Object[] more = Arrays.copyOf(pairs, pairs.length + 2);
        System.arraycopy(pairs, 2 * index, more, 2 * index + 2, pairs.length - 2 * index);
        // The same few names recur on every topic.
        more[2 * index] = name.intern();
        more[2 * index + 1] = value;
        return new NameMap<>(more);
    }

    private NameMap<V> removing(int index) {
        Object[] fewer = Arrays.copyOf(pairs, pairs.length - 2);
        System.arraycopy(pairs, 2 * index + 2, fewer, 2 * index, fewer.length - 2 * index);
        return new NameMap<>(fewer);
    }

    /** Reports each name whose value differs, in the form that {@code describe} gives to a name and a value. */
    <R> void changesTo(NameMap<V> newer, BiFunction<String, V, R> describe, Consumer<Change<R>> sink) {
        forEach((name, before) -> {
            V after = newer.get(name);
            if (!before.equals(after)) {
                sink.accept(
                        new Change<>(describe.apply(name, before), after == null ? null : describe.apply(name, after)));
            }
        });
        newer.forEach((name, after) -> {
            if (!containsKey(name)) {
                sink.accept(new Change<>(null, describe.apply(name, after)));
            }
        });
    }

    private int search(String name) {
        int low = 0;
        int high = size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = name(middle).compareTo(name);
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    private String name(int index) {
        return (String) pairs[2 * index];
    }

    private V value(int index) {
        return (V) pairs[2 * index + 1];
    }

    @Override
    public @Nullable V get(Object key) {
        int index = key instanceof String name ? search(name) : -1;
        return index < 0 ? null : value(index);
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public int size() {
        return pairs.length / 2;
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super V> action) {
        for (int i = 0; i < size(); i++) {
            action.accept(name(i), value(i));
        }
    }

    @Override
    public Set<Entry<String, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return NameMap.this.size();
            }

            @Override
            public Iterator<Entry<String, V>> iterator() {
                return new Entries();
            }
        };
    }

    private final class Entries implements Iterator<Entry<String, V>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size();
        }

        @Override
        public Entry<String, V> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            int index = next++;
            return Map.entry(name(index), value(index));
        }
    }
}
