package dev.quorate.controller.topic;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.InvalidRequestException;

/** A request's entries, one for each topic that it names. Naming a topic twice is refused, with one answer. */
final class RequestedTopics<K, E> {
    private final Map<K, E> firstEntries = new LinkedHashMap<>();
    private final Set<K> repeated = new HashSet<>();

    void add(K topic, E entry) {
        if (firstEntries.putIfAbsent(topic, entry) != null) {
            repeated.add(topic);
        }
    }

    Collection<E> entries() {
        return firstEntries.values();
    }

    void requireOnce(K topic) {
        if (repeated.contains(topic)) {
            throw new InvalidRequestException("The request names this topic more than once. Name it once.");
        }
    }
}
