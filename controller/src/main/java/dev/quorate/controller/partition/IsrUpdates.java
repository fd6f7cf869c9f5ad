package dev.quorate.controller.partition;

import static dev.quorate.image.record.PartitionChangeRecord.LEADER_UNCHANGED;
import static dev.quorate.image.record.PartitionRecord.RECOVERED;
import static dev.quorate.image.record.PartitionRecord.RECOVERING;

import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * AlterPartition: a partition's leader reports which replicas are in sync.
 *
 * <p>Any member of the ISR may be elected, so each must hold every committed message. Only the leader can know that,
 * and only of the state in which it looked. Its report is therefore a compare-and-set on the partition's epochs and on
 * each member's broker epoch: whatever has changed since may have made the report false.
 */
public final class IsrUpdates {
    private static final short FIRST_VERSION_WITH_EPOCHS = 3;
    private static final long UNKNOWN_EPOCH = -1;

    private final EffectiveConfigs configs;

    public IsrUpdates(EffectiveConfigs configs) {
        this.configs = configs;
    }

    public Decision<AlterPartitionResponseData> alter(Head head, Request<AlterPartitionRequestData> request) {
        MetadataImage image = head.image();
        AlterPartitionRequestData data = request.data();
        BrokerEpochs.requireCurrent(image, data.brokerId(), data.brokerEpoch());
        var changes = new PartitionChanges(image, configs);
        var response = new AlterPartitionResponseData();
        for (var asked : data.topics()) {
            var results = new AlterPartitionResponseData.TopicData().setTopicId(asked.topicId());
            response.topics().add(results);
            Topic topic = image.topics().byId(Uuids.fromKafka(asked.topicId()));
            for (var update : asked.partitions()) {
                var result = new AlterPartitionResponseData.PartitionData().setPartitionIndex(update.partitionIndex());
                results.partitions().add(result);
                Errors error;
                if (topic == null) {
                    error = Errors.UNKNOWN_TOPIC_ID;
                } else if (!topic.hasPartition(update.partitionIndex())) {
                    error = Errors.UNKNOWN_TOPIC_OR_PARTITION;
                } else {
                    PartitionEdit edit = changes.editLatest(topic, update.partitionIndex());
                    int[] isr = proposedIsr(update, request.version());
                    error = check(image.brokers(), data.brokerId(), edit.before(), update, isr);
                    if (error == Errors.NONE) {
                        edit.isr(isr)
                                .recoveryState(update.leaderRecoveryState())
                                .acceptUncleanLeaderIfTopicDoes();
                        error = describe(edit.before(), changes.settle(edit), result);
                    }
                }
                result.setErrorCode(error.code());
            }
        }
        return Decision.inSteps(changes.records(), response);
    }

    private static int[] proposedIsr(AlterPartitionRequestData.PartitionData update, short version) {
        if (version < FIRST_VERSION_WITH_EPOCHS) {
            return BrokerIds.of(update.newIsr());
        }
        List<BrokerState> members = update.newIsrWithEpochs();
        int[] isr = new int[members.size()];
        for (int i = 0; i < isr.length; i++) {
            isr[i] = members.get(i).brokerId();
        }
        return isr;
    }

    private static Errors check(
            Brokers brokers,
            int sender,
            PartitionRecord partition,
            AlterPartitionRequestData.PartitionData update,
            int[] isr) {
        if (update.leaderEpoch() > partition.leaderEpoch() || update.partitionEpoch() > partition.partitionEpoch()) {
            // The broker has seen a state that we have not, so a newer controller must have written it.
            return Errors.NOT_CONTROLLER;
        }
        if (update.leaderEpoch() < partition.leaderEpoch()) {
            // A deposed leader knows nothing of what its successor has committed, so its ISR may lack messages.
            return Errors.FENCED_LEADER_EPOCH;
        }
        if (sender != partition.leader()) {
            return Errors.INVALID_REQUEST;
        }
        if (update.partitionEpoch() < partition.partitionEpoch()) {
            // A delayed report would undo a later change. It could bring back a replica that the leader has
            // since dropped, and without which it has gone on committing.
            return Errors.INVALID_UPDATE_VERSION;
        }
        if (!BrokerIds.containsAll(partition.replicas(), isr)
                || BrokerIds.hasRepeats(isr)
                || !BrokerIds.contains(isr, sender)
                || !isPossible(update.leaderRecoveryState(), partition, isr)) {
            return Errors.INVALID_REQUEST;
        }
        return areEligible(brokers, isr, update.newIsrWithEpochs()) ? Errors.NONE : Errors.INELIGIBLE_REPLICA;
    }

    /** Only an unclean election starts a recovery, and nobody can be in sync with a leader that is still in it. */
    private static boolean isPossible(byte recoveryState, PartitionRecord partition, int[] isr) {
        return recoveryState == RECOVERED
                || (recoveryState == RECOVERING && partition.leaderRecoveryState() == RECOVERING && isr.length == 1);
    }

    /**
     * A fenced or stopping broker has been evicted from its ISRs once, and nothing would evict it again. Writes with
     * {@code acks=all} would wait for it, and it would count towards {@code min.insync.replicas}.
     */
    private static boolean areEligible(Brokers brokers, int[] isr, List<BrokerState> epochs) {
        for (int i = 0; i < isr.length; i++) {
            RegisterBrokerRecord broker = brokers.get(isr[i]);
            // Another epoch means that the broker has restarted since the leader saw it catch up, perhaps on an empty
            // disk. Elected, it would make the others truncate what they hold.
            long seenEpoch = epochs.isEmpty() ? UNKNOWN_EPOCH : epochs.get(i).brokerEpoch();
            if (broker == null
                    || !broker.isActive()
                    || (seenEpoch != UNKNOWN_EPOCH && seenEpoch != broker.brokerEpoch())) {
                return false;
            }
        }
        return true;
    }

    private static Errors describe(
            PartitionRecord before,
            @Nullable PartitionChangeRecord change,
            AlterPartitionResponseData.PartitionData result) {
        int[] isr = before.isr();
        int leaderEpoch = before.leaderEpoch();
        byte recoveryState = before.leaderRecoveryState();
        if (change != null) {
            if (change.leader() == before.leader()) {
                leaderEpoch++;
            } else if (change.leader() != LEADER_UNCHANGED) {
                return Errors.NEW_LEADER_ELECTED;
            }
            isr = Objects.requireNonNullElse(change.isr(), isr);
            if (change.leaderRecoveryState() != PartitionChangeRecord.RECOVERY_UNCHANGED) {
                recoveryState = change.leaderRecoveryState();
            }
        }
        result.setLeaderId(before.leader())
                .setLeaderEpoch(leaderEpoch)
                .setIsr(BrokerIds.toList(isr))
                .setLeaderRecoveryState(recoveryState)
                .setPartitionEpoch(before.partitionEpoch() + (change == null ? 0 : 1));
        return Errors.NONE;
    }
}
