package dev.quorate.node.protocol;

import java.lang.reflect.Field;
import java.util.List;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection;
import org.apache.kafka.common.utils.internals.ImplicitLinkedHashCollection.Element;

/**
 * Fills the keyed collections of Kafka's messages in linear time. Their own {@code add} probes a hash table and rebuilds
 * it as it grows, which takes cubic time for keys that repeat or collide, and quadratic time for consecutive ones.
 */
public final class KeyedLists {
    private static final int MOST_HASHED = 16;

    private KeyedLists() {}

    /**
     * Gives an empty collection these items, which must belong to no other. It is then for reading through: in a long
     * one, {@code find} searches item by item, and {@code add} is as slow as ever.
     */
    public static <E extends Element> void fill(ImplicitLinkedHashCollection<E> empty, List<? extends E> items) {
        if (items.size() <= MOST_HASHED) {
            empty.addAll(items);
        } else {
            FullTable.install(empty, items.toArray(new Element[0]));
        }
    }

    /** In a table with no free slot, probing reaches every item, so any order is a valid one. */
    private static final class FullTable {
        private static final int HEAD_INDEX = -1;
        private static final Field HEAD = field("head");
        private static final Field ELEMENTS = field("elements");
        private static final Field SIZE = field("size");

        static void install(ImplicitLinkedHashCollection<?> collection, Element[] slots) {
            int last = slots.length - 1;
            for (int slot = 0; slot <= last; slot++) {
                slots[slot].setPrev(slot == 0 ? HEAD_INDEX : slot - 1);
                slots[slot].setNext(slot == last ? HEAD_INDEX : slot + 1);
            }
            // Empty collections share one head, and this gives it its own.
            collection.clear(1);
            try {
                Element head = (Element) HEAD.get(collection);
                head.setNext(0);
                head.setPrev(last);
                ELEMENTS.set(collection, slots);
                SIZE.setInt(collection, slots.length);
            } catch (IllegalAccessException e) {
                throw new LinkageError("The collections of kafka-clients cannot be filled", e);
            }
        }

        private static Field field(String name) {
            try {
                Field field = ImplicitLinkedHashCollection.class.getDeclaredField(name);
                field.setAccessible(true);
                return field;
            } catch (NoSuchFieldException e) {
                throw new LinkageError("This is not the release of kafka-clients that Quorate is built on", e);
            }
        }
    }
}
