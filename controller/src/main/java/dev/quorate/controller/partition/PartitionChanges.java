package dev.quorate.controller.partition;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Collects one decision's edits of partitions, and the records that they come to. */
final class PartitionChanges {
    private record PartitionKey(UUID topicId, int index) {}

    private final EffectiveConfigs configs;
    private final boolean keepsElr;
    private final List<MetadataRecord> records = new ArrayList<>();
    private final Set<PartitionKey> editedSinceImage = new HashSet<>();

    private MetadataImage image;
    private int recordsInImage;
    private @Nullable Topic topicOfRules;
    private @Nullable PartitionRules rules;

    PartitionChanges(MetadataImage image, EffectiveConfigs configs) {
        this.image = image;
        this.configs = configs;
        this.keepsElr = ElrRules.isOn(image);
    }

    /** For a scan, which meets each partition once. */
    PartitionEdit edit(Topic topic, int index) {
        return new PartitionEdit(topic.partition(index), rulesFor(topic));
    }

    /** For a request, which may name a partition twice: the second edit starts from the outcome of the first. */
    PartitionEdit editLatest(Topic topic, int index) {
        var key = new PartitionKey(topic.id(), index);
        if (!editedSinceImage.add(key)) {
            image = image.apply(records.subList(recordsInImage, records.size()));
            recordsInImage = records.size();
            editedSinceImage.clear();
            editedSinceImage.add(key);
        }
        return edit(
                recordsInImage == 0
                        ? topic
                        : Objects.requireNonNull(image.topics().byId(topic.id())),
                index);
    }

    /** Adds the edit's record and returns it, or null if the edit changes nothing. */
    @Nullable
    PartitionChangeRecord settle(PartitionEdit edit) {
        PartitionChangeRecord change = edit.settle();
        if (change != null) {
            records.add(change);
        }
        return change;
    }

    Brokers brokers() {
        return image.brokers();
    }

    List<MetadataRecord> records() {
        return records;
    }

    @SuppressWarnings("ReferenceEquality") // A cache of one entry: a miss only costs a look-up.
    private PartitionRules rulesFor(Topic topic) {
        if (rules == null || topic != topicOfRules) {
            // As in Kafka, a topic's replication factor is that of its first partition.
            int replicationFactor = topic.replicaCount(0);
            topicOfRules = topic;
            rules = new PartitionRules(
                    image.brokers(),
                    image.metadataVersion(),
                    keepsElr,
                    Math.min(configs.minInsyncReplicas(image, topic.name()), replicationFactor),
                    configs.uncleanElection(image, topic.name()));
        }
        return rules;
    }
}
