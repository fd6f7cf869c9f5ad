package dev.quorate.tools.recover;

import dev.quorate.image.MetadataImage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Partitions of one topic that brokers hold and the new state does not give them. Kafka sets those aside. */
record Stray(String topic, Reason reason, SortedSet<Integer> partitions, SortedSet<Integer> brokers) {
    /** What the new state lacks. */
    enum Reason {
        UNKNOWN_TOPIC("the new state lacks the topic"),
        UNKNOWN_PARTITION("the new state has fewer partitions"),
        NOT_A_REPLICA("the new state puts them on other brokers");

        private final String text;

        Reason(String text) {
            this.text = text;
        }
    }

    private record Key(String topic, Reason reason) {}

    /** In order of topic name. */
    static List<Stray> among(List<HeldPartition> held, MetadataImage image) {
        Map<Key, Stray> strays = new TreeMap<>(Comparator.comparing(Key::topic).thenComparing(Key::reason));
        for (HeldPartition each : held) {
            Reason reason = each.whyStrayIn(image);
            if (reason != null) {
                Stray stray = strays.computeIfAbsent(
                        new Key(each.topic(), reason),
                        key -> new Stray(key.topic(), key.reason(), new TreeSet<>(), new TreeSet<>()));
                stray.partitions.add(each.partition());
                stray.brokers.add(each.brokerId());
            }
        }
        return List.copyOf(strays.values());
    }

    String describe() {
        return topic + ": " + Words.count(partitions.size(), "partition") + " on brokers " + brokers + "; "
                + reason.text;
    }
}
