package dev.quorate.controller.partition;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.config.EffectiveConfigs;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** What becomes of partitions when a broker, or one of its directories, goes or comes back. Each list can be added to. */
public final class Failover {
    private final EffectiveConfigs configs;

    public Failover(EffectiveConfigs configs) {
        this.configs = configs;
    }

    /** Takes the broker out of every leadership and ISR. */
    public List<MetadataRecord> evict(MetadataImage image, int broker) {
        var changes = new PartitionChanges(image, configs);
        image.topics().forEachOnBroker(broker, (topic, index) -> {
            if (topic.isrContains(index, broker)) {
                changes.settle(changes.edit(topic, index).evict(broker).acceptUncleanLeaderIfTopicDoes());
            }
        });
        return changes.records();
    }

    /** The broker may have lost its newest messages, so it also stops being an eligible leader. */
    public List<MetadataRecord> evictAfterCrash(MetadataImage image, int broker) {
        // With the feature off, an ELR that is left over does the old job of the last ISR member, crashed or not.
        return ElrRules.isOn(image)
                ? editWhereCountedOn(image, broker, edit -> edit.distrust(broker))
                : evict(image, broker);
    }

    /** Partitions that were waiting for the broker to come back take another leader, if their topic allows. */
    public List<MetadataRecord> evictForGood(MetadataImage image, int broker) {
        return editWhereCountedOn(image, broker, edit -> edit.evict(broker));
    }

    /** Evicts only the replicas that lie in these directories. */
    public List<MetadataRecord> evictFrom(MetadataImage image, int broker, List<UUID> directories) {
        var changes = new PartitionChanges(image, configs);
        image.topics().forEachOnBroker(broker, (topic, index) -> {
            PartitionEdit edit = changes.edit(topic, index);
            if (directories.contains(LogDirs.ofReplica(edit.before(), broker))) {
                changes.settle(edit.evict(broker).acceptUncleanLeaderIfTopicDoes());
            }
        });
        return changes.records();
    }

    /** Gives a leader to each partition that lacks one and can have one. */
    public List<MetadataRecord> electWhereLeaderless(MetadataImage image) {
        var changes = new PartitionChanges(image, configs);
        image.topics()
                .forEachLeaderless((topic, index) ->
                        changes.settle(changes.edit(topic, index).acceptUncleanLeaderIfTopicDoes()));
        return changes.records();
    }

    private List<MetadataRecord> editWhereCountedOn(
            MetadataImage image, int broker, UnaryOperator<PartitionEdit> event) {
        var changes = new PartitionChanges(image, configs);
        image.topics().forEachOnBroker(broker, (topic, index) -> {
            if (topic.isrContains(index, broker)
                    || (topic.hasElr(index)
                            && BrokerIds.contains(topic.partition(index).eligibleLeaderReplicas(), broker))) {
                changes.settle(event.apply(changes.edit(topic, index)).acceptUncleanLeaderIfTopicDoes());
            }
        });
        return changes.records();
    }
}
