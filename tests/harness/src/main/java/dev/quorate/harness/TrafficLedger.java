package dev.quorate.harness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The messages that producers were promised, or that one reader got. They are numbers that rise within a partition. */
final class TrafficLedger {
    private final Map<TopicPartition, NavigableMap<Long, Long>> byOffset = new HashMap<>();
    private final List<String> rewritten = new ArrayList<>();

    /** The same offset may come twice, as it does to a group after a rebalance, but never with another message. */
    synchronized void add(TopicPartition partition, long offset, long message) {
        Long earlier =
                byOffset.computeIfAbsent(partition, key -> new TreeMap<>()).put(offset, message);
        if (earlier != null && earlier != message) {
            rewritten.add(partition + " has held both " + earlier + " and " + message + " at offset " + offset);
        }
    }

    void add(ConsumerRecord<?, Long> record) {
        add(new TopicPartition(record.topic(), record.partition()), record.offset(), record.value());
    }

    /** The newest message of the partition, or -1. */
    synchronized long newest(TopicPartition partition) {
        NavigableMap<Long, Long> messages = byOffset.get(partition);
        return messages == null ? -1 : messages.lastEntry().getValue();
    }

    synchronized List<Long> messages(TopicPartition partition) {
        return List.copyOf(byOffset.getOrDefault(partition, new TreeMap<>()).values());
    }

    /** Throws unless this reader got exactly the acknowledged messages, each once and in order. */
    void requireSameAs(TrafficLedger acknowledged, List<TopicPartition> partitions, String reader) {
        List<String> faults = new ArrayList<>(acknowledged.rewritten());
        faults.addAll(rewritten());
        for (TopicPartition partition : partitions) {
            List<Long> promised = acknowledged.messages(partition);
            List<Long> got = messages(partition);
            if (!got.equals(promised)) {
                faults.add(partition + ": lost " + missingFrom(got, promised) + ", never acknowledged "
                        + missingFrom(promised, got) + ", repeated "
                        + (got.size() - Set.copyOf(got).size()));
            } else if (!got.equals(List.copyOf(new TreeSet<>(got)))) {
                faults.add(partition + " is out of order");
            }
        }
        if (!faults.isEmpty()) {
            throw new AssertionError(reader + " did not get what was produced: " + faults);
        }
    }

    private synchronized List<String> rewritten() {
        return List.copyOf(rewritten);
    }

    private static List<Long> missingFrom(List<Long> some, List<Long> all) {
        Set<Long> present = Set.copyOf(some);
        return all.stream()
                .filter(message -> !present.contains(message))
                .limit(20)
                .toList();
    }
}
