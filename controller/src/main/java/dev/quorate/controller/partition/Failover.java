package dev.quorate.controller.partition;

import dev.quorate.controller.config.ElrRules;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/** What becomes of partitions when a broker, or one of its directories, goes or comes back. */
public final class Failover {
    private final EffectiveConfigs configs;
    private final PendingEvictions evictions;
    private final UncleanElectionHolds holds;

    public Failover(EffectiveConfigs configs, PendingEvictions evictions, UncleanElectionHolds holds) {
        this.configs = configs;
        this.evictions = evictions;
        this.holds = holds;
    }

    public UncleanElectionHolds holds() {
        return holds;
    }

    /** Whether the broker is being evicted. Until that ends, it must not be evicted again, unfenced or replaced. */
    public boolean isEvicting(int broker) {
        return evictions.isUnderWay(broker);
    }

    /** Takes the brokers out of every leadership and ISR, in one pass. */
    public PartitionSweep evict(MetadataImage image, int... brokers) {
        int[] sorted = BrokerIds.sorted(brokers);
        return eviction(brokers, broker -> fencing(image, broker), (changes, topic, index) -> {
            PartitionEdit edit = null;
            for (int position = topic.isrSize(index) - 1; position >= 0; position--) {
                int member = topic.isrMember(index, position);
                if (Arrays.binarySearch(sorted, member) >= 0) {
                    edit = (edit == null ? changes.edit(topic, index) : edit).evict(member);
                }
            }
            if (edit != null) {
                changes.settle(holds.uncleanIfAllowed(edit));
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
        holds.release(broker);
        return editWhereCountedOn(image, broker, edit -> edit.evict(broker));
    }

    /**
     * Evicts only the replicas that lie in these directories.
     *
     * @param outcome the records that will then take the directories out of the broker's registration
     */
    public PartitionSweep evictFrom(int broker, List<UUID> directories, List<MetadataRecord> outcome) {
        return eviction(new int[] {broker}, id -> outcome, (changes, topic, index) -> {
            PartitionEdit edit = changes.edit(topic, index);
            if (directories.contains(LogDirs.ofReplica(edit.before(), broker))) {
                changes.settle(holds.uncleanIfAllowed(edit.evict(broker)));
            }
        });
    }

    /** Gives a leader to each partition that lacks one and can have one. */
    public PartitionSweep electWhereLeaderless() {
        return new PartitionSweep(
                configs,
                evictions,
                PartitionScan.leaderless(),
                (changes, topic, index) -> changes.settle(holds.uncleanIfAllowed(changes.edit(topic, index))));
    }

    private PartitionSweep editWhereCountedOn(MetadataImage image, int broker, UnaryOperator<PartitionEdit> event) {
        return eviction(new int[] {broker}, id -> fencing(image, id), (changes, topic, index) -> {
            if (topic.isrContains(index, broker)
                    || (topic.hasElr(index)
                            && BrokerIds.contains(topic.partition(index).eligibleLeaderReplicas(), broker))) {
                changes.settle(holds.uncleanIfAllowed(event.apply(changes.edit(topic, index))));
            }
        });
    }

    private PartitionSweep eviction(
            int[] brokers, IntFunction<List<MetadataRecord>> outcome, PartitionSweep.Rule rule) {
        return new PartitionSweep(configs, evictions, PartitionScan.onBrokers(brokers), rule)
                .asEvictionOf(brokers, outcome);
    }

    private static List<MetadataRecord> fencing(MetadataImage image, int id) {
        RegisterBrokerRecord broker = image.brokers().get(id);
        return broker == null ? List.of() : List.of(BrokerRegistrationChangeRecord.fence(id, broker.brokerEpoch()));
    }
}
