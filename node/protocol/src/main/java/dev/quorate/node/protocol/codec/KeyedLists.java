package dev.quorate.node.protocol.codec;

import java.util.List;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;

/**
 * Fills the keyed collections of Kafka's messages in linear time. Their {@code add} walks from a key's home slot to the
 * next free one, and rebuilds the table as it grows. That takes cubic time for keys that repeat or collide, and quadratic
 * time for consecutive ones, so a request of a few kilobytes could hold a loop for minutes.
 *
 * <p>Here the table is sized once, and an item that would have far to walk is added under a stand-in key whose home is
 * the slot where the walk would end. The result is the table that {@code add} alone builds. {@code KeyedListsTest} pins
 * the two facts that this assumes of Kafka's table: its size, and a key's home slot.
 */
public final class KeyedLists {
    private static final int LONGEST_WALK = 64;

    private KeyedLists() {}

    /** Gives an empty collection these items, which must belong to no other. */
    public static <E extends Element> void fill(ImplicitLinkedHashCollection<E> empty, List<? extends E> items) {
        // The table grows when it reaches the expected size, so expect one more.
        int expected = items.size() + 1;
        empty.clear(expected);
        if (items.size() <= LONGEST_WALK) {
            empty.addAll(items);
            return;
        }
        int[] skips = new int[2 * expected + 1];
        for (E item : items) {
            int home = (item.hashCode() & Integer.MAX_VALUE) % skips.length;
            int slot = takeNextFree(skips, home);
            if (Math.floorMod(slot - home, skips.length) <= LONGEST_WALK) {
                empty.add(item);
            } else {
                ItemKey.of(item).withHashCode(item, slot, () -> empty.add(item));
            }
        }
    }

    /** {@code skips[slot]} is 0 for a free slot, or else a number of slots from there on that are all taken. */
    private static int takeNextFree(int[] skips, int home) {
        int slot = home;
        while (skips[slot] > 0) {
            // Joining each skip with the next, as union-find halves a path, keeps later searches short.
            skips[slot] += skips[(slot + skips[slot]) % skips.length];
            slot = (slot + skips[slot]) % skips.length;
        }
        skips[slot] = 1;
        return slot;
    }
}
