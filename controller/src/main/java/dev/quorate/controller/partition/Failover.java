package dev.quorate.controller.partition;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** What becomes of partitions when a broker, or one of its directories, goes or comes back. */
public final class Failover {
    private final EffectiveConfigs configs;
    private final PendingEvictions evictions;

    public Failover(EffectiveConfigs configs, PendingEvictions evictions) {
        this.configs = configs;
        this.evictions = evictions;
    }

    /** Whether the broker is being evicted. Until that ends, it must not be evicted again, unfenced or replaced. */
    public boolean isEvicting(int broker) {
        return evictions.isUnderWay(broker);
    }

    /** Takes the broker out of every leadership and ISR. */
    public PartitionSweep evict(MetadataImage image, int broker) {
        return eviction(broker, fencing(image, broker), (changes, topic, index) -> {
            if (topic.isrContains(index, broker)) {
                changes.settle(changes.edit(topic, index).evict(broker).acceptUncleanLeaderIfTopicDoes());
            }
        });
    }

    /** The broker may have lost its newest messages, so it also stops being an eligible leader. */
    public PartitionSweep evictAfterCrash(MetadataImage image, int broker) {
        // With the feature off, an ELR that is left over does the old job of the last ISR member, crashed or not.
        return ElrRules.isOn(image)
                ? editWhereCountedOn(image, broker, edit -> edit.distrust(broker))
                : evict(image, broker);
    }

    /** Partitions that were waiting for the broker to come back take another leader, if their topic allows. */
    public PartitionSweep evictForGood(MetadataImage image, int broker) {
        return editWhereCountedOn(image, broker, edit -> edit.evict(broker));
    }

    /**
     * Evicts only the replicas that lie in these directories.
     *
     * @param outcome the records that will then take the directories out of the broker's registration
     */
    public PartitionSweep evictFrom(int broker, List<UUID> directories, List<MetadataRecord> outcome) {
        return eviction(broker, outcome, (changes, topic, index) -> {
            PartitionEdit edit = changes.edit(topic, index);
            if (directories.contains(LogDirs.ofReplica(edit.before(), broker))) {
                changes.settle(edit.evict(broker).acceptUncleanLeaderIfTopicDoes());
            }
        });
    }

    /** Gives a leader to each partition that lacks one and can have one. */
    public PartitionSweep electWhereLeaderless() {
        return new PartitionSweep(
                configs,
                evictions,
                PartitionScan.leaderless(),
                (changes, topic, index) ->
                        changes.settle(changes.edit(topic, index).acceptUncleanLeaderIfTopicDoes()));
    }

    private PartitionSweep editWhereCountedOn(MetadataImage image, int broker, UnaryOperator<PartitionEdit> event) {
        return eviction(broker, fencing(image, broker), (changes, topic, index) -> {
            if (topic.isrContains(index, broker)
                    || (topic.hasElr(index)
                            && BrokerIds.contains(topic.partition(index).eligibleLeaderReplicas(), broker))) {
                changes.settle(event.apply(changes.edit(topic, index)).acceptUncleanLeaderIfTopicDoes());
            }
        });
    }

    private PartitionSweep eviction(int broker, List<MetadataRecord> outcome, PartitionSweep.Rule rule) {
        return new PartitionSweep(configs, evictions, PartitionScan.onBroker(broker), rule)
                .asDepartureOf(broker, outcome);
    }

    private static List<MetadataRecord> fencing(MetadataImage image, int id) {
        RegisterBrokerRecord broker = image.brokers().get(id);
        return broker == null ? List.of() : List.of(BrokerRegistrationChangeRecord.fence(id, broker.brokerEpoch()));
    }
}
