package dev.quorate.tools.recover.plan;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.recover.copy.HeldPartition;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Partitions of one topic that brokers hold and the new state does not give them. Kafka sets those aside. */
record StrayPartitions(String topic, Reason reason, SortedSet<Integer> partitions, SortedSet<Integer> brokers) {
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
    static List<StrayPartitions> among(List<HeldPartition> held, MetadataImage image) {
        Map<Key, StrayPartitions> strays =
                new TreeMap<>(Comparator.comparing(Key::topic).thenComparing(Key::reason));
        for (HeldPartition each : held) {
            Reason reason = whyStray(each, image);
            if (reason != null) {
                StrayPartitions stray = strays.computeIfAbsent(
                        new Key(each.topic(), reason),
                        key -> new StrayPartitions(key.topic(), key.reason(), new TreeSet<>(), new TreeSet<>()));
                stray.partitions.add(each.partition());
                stray.brokers.add(each.brokerId());
            }
        }
        return List.copyOf(strays.values());
    }

    /** Null if the image gives this partition to its broker. */
    private static @Nullable Reason whyStray(HeldPartition held, MetadataImage image) {
        Topic known = held.topicId() == null
                ? image.topics().byName(held.topic())
                : image.topics().byId(held.topicId());
        if (known == null) {
            return Reason.UNKNOWN_TOPIC;
        }
        if (!known.hasPartition(held.partition())) {
            return Reason.UNKNOWN_PARTITION;
        }
        return known.hasReplica(held.partition(), held.brokerId()) ? null : Reason.NOT_A_REPLICA;
    }

    Fields toFields() {
        return new Fields()
                .with("topic", topic)
                .with("reason", reason)
                .with("partitions", partitions)
                .with("brokers", brokers);
    }

    String describe() {
        return topic + ": " + Text.count(partitions.size(), "partition") + " on brokers " + brokers + "; "
                + reason.text;
    }
}
