package dev.quorate.image;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Finds topics by name, by id, and by the name that metrics see, in which '.' and '_' are the same. */
final class TopicIndex {
    static final TopicIndex EMPTY = new TopicIndex(
            Trie.keyedBy(Topic::name, HeapBytes::of),
            Trie.keyedBy(Topic::id),
            Trie.keyedBy(names -> fold(names.get(0)), HeapBytes::ofDottedNames));

    final Trie<String, Topic> byName;
    final Trie<UUID, Topic> byId;

    /** Only names with a dot: any other is its own folded form, and {@code byName} finds it. */
    private final Trie<String, List<String>> dottedNames;

    private TopicIndex(Trie<String, Topic> byName, Trie<UUID, Topic> byId, Trie<String, List<String>> dottedNames) {
        this.byName = byName;
        this.byId = byId;
        this.dottedNames = dottedNames;
    }

    @Nullable
    Topic collidingWith(String name) {
        String folded = fold(name);
        for (String other : dotted(folded)) {
            if (!other.equals(name)) {
                return byName.get(other);
            }
        }
        return folded.equals(name) ? null : byName.get(folded);
    }

    TopicIndex with(Topic topic, EditToken token) {
        Trie<String, Topic> names = byName.with(topic, token);
        Trie<String, List<String>> dotted = dottedNames;
        if (names.size() > byName.size() && topic.name().indexOf('.') >= 0) {
            List<String> alike = new ArrayList<>(dotted(fold(topic.name())));
            alike.add(topic.name());
            Collections.sort(alike);
            dotted = dotted.with(List.copyOf(alike), token);
        }
        return new TopicIndex(names, byId.with(topic, token), dotted);
    }

    TopicIndex without(Topic topic, EditToken token) {
        Trie<String, List<String>> dotted = dottedNames;
        if (topic.name().indexOf('.') >= 0) {
            String folded = fold(topic.name());
            List<String> alike = new ArrayList<>(dotted(folded));
            alike.remove(topic.name());
            dotted = alike.isEmpty() ? dotted.without(folded, token) : dotted.with(List.copyOf(alike), token);
        }
        return new TopicIndex(byName.without(topic.name(), token), byId.without(topic.id(), token), dotted);
    }

    long heapBytes() {
        return byName.heapBytes() + dottedNames.heapBytes();
    }

    private List<String> dotted(String folded) {
        List<String> names = dottedNames.get(folded);
        return names == null ? List.of() : names;
    }

    private static String fold(String name) {
        return name.replace('.', '_');
    }
}
