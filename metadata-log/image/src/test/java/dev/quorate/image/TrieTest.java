package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TrieTest {
    private record Item(String key, int value) {}

    @Property(tries = 30, seed = "1")
    void behavesAsAMapEvenWhenHashCodesCollide(@ForAll Random random) {
        Trie<String, Item> trie = Trie.keyedBy(Item::key);
        Map<String, Item> model = new HashMap<>();
        for (int round = 0; round < 8; round++) {
            Trie<String, Item> older = trie;
            Map<String, Item> patched = new HashMap<>(model);
            EditToken owner = new EditToken();
            for (int step = 0; step < 60; step++) {
                String key = random.nextBoolean() ? colliding(random.nextInt(64), 6) : "k" + random.nextInt(64);
                if (random.nextInt(3) == 0) {
                    trie = trie.without(key, owner);
                    model.remove(key);
                } else {
                    model.put(key, new Item(key, random.nextInt(2)));
                    trie = trie.with(model.get(key), owner);
                }
                assertThat(trie.get(key)).isEqualTo(model.get(key));
            }
            assertThat(new HashSet<>(older)).isEqualTo(new HashSet<>(patched.values()));
            older.changesTo(trie, change -> {
                assertThat(patched.remove(change.latest().key))
                        .isEqualTo(change.before())
                        .isNotEqualTo(change.after());
                patched.compute(change.latest().key, (key, gone) -> change.after());
            });
            assertThat(patched).isEqualTo(model);
            assertThat(List.copyOf(trie))
                    .as("the order depends on the keys alone")
                    .isEqualTo(List.copyOf(trieOf(model.values(), Item::key)));
        }
    }

    @Test
    void collidingNamesCostFewComparisons() {
        AtomicInteger keysRead = new AtomicInteger();
        List<Item> items = IntStream.range(0, 4096)
                .mapToObj(i -> new Item(colliding(i, 12), i))
                .toList();
        Trie<String, Item> trie = trieOf(items, item -> {
            keysRead.incrementAndGet();
            return item.key;
        });

        assertThat(items).allMatch(item -> item.equals(trie.get(item.key)));
        assertThat(keysRead.get()).isLessThan(5 * items.size());
    }

    private static Trie<String, Item> trieOf(Collection<Item> items, Function<Item, String> keyOf) {
        Trie<String, Item> trie = Trie.keyedBy(keyOf);
        EditToken owner = new EditToken();
        for (Item item : items) {
            trie = trie.with(item, owner);
        }
        return trie;
    }

    /** "Aa" and "BB" have one hash code, so all strings of as many such blocks do. */
    private static String colliding(int number, int blocks) {
        StringBuilder name = new StringBuilder();
        for (int block = 0; block < blocks; block++) {
            name.append(((number >> block) & 1) == 0 ? "Aa" : "BB");
        }
        return name.toString();
    }
}
