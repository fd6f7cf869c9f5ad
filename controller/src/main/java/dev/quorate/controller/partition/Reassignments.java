package dev.quorate.controller.partition;

import static dev.quorate.controller.partition.BrokerIds.NONE;
import static dev.quorate.controller.partition.BrokerIds.concat;
import static dev.quorate.controller.partition.BrokerIds.sorted;
import static dev.quorate.controller.partition.BrokerIds.without;

import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.protocol.AnswerBudget;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.NoReassignmentInProgressException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingTopicReassignment;
import org.apache.kafka.common.protocol.Errors;

/**
 * Starts, cancels and lists moves of replicas. During a move a partition's replicas are the target followed by those
 * that are leaving. {@link PartitionEdit} finishes the move once the new replicas are in sync.
 */
public final class Reassignments {
    private final EffectiveConfigs configs;
    private final UncleanElectionHolds holds;

    public Reassignments(EffectiveConfigs configs, UncleanElectionHolds holds) {
        this.holds = holds;
        this.configs = configs;
    }

    public Decision<AlterPartitionReassignmentsResponseData> alter(
            Head head, Request<AlterPartitionReassignmentsRequestData> request) {
        MetadataImage image = head.image();
        AlterPartitionReassignmentsRequestData data = request.data();
        var changes = new PartitionChanges(image, configs);
        var response = new AlterPartitionReassignmentsResponseData()
                .setErrorMessage(null)
                .setAllowReplicationFactorChange(data.allowReplicationFactorChange());
        for (var asked : data.topics()) {
            var results = new ReassignableTopicResponse().setName(asked.name());
            response.responses().add(results);
            Topic topic = image.topics().byName(asked.name());
            for (var move : asked.partitions()) {
                var result = new ReassignablePartitionResponse()
                        .setPartitionIndex(move.partitionIndex())
                        .setErrorMessage(null);
                results.partitions().add(result);
                try {
                    if (topic == null || !topic.hasPartition(move.partitionIndex())) {
                        throw new UnknownTopicOrPartitionException("There is no such partition.");
                    }
                    PartitionEdit edit = changes.editLatest(topic, move.partitionIndex());
                    if (move.replicas() == null) {
                        cancel(edit);
                    } else {
                        int[] target = ManualAssignment.checked(image.brokers(), move.replicas());
                        if (!data.allowReplicationFactorChange()) {
                            requireSameFactor(edit.before(), target);
                        }
                        start(edit, target);
                    }
                    changes.settle(edit);
                } catch (ApiException e) {
                    result.setErrorCode(Errors.forException(e).code()).setErrorMessage(e.getMessage());
                }
                RecordLimit.check(changes.records().size());
            }
        }
        return Decision.of(changes.records(), response);
    }

    public static ListPartitionReassignmentsResponseData list(
            MetadataImage image, Request<ListPartitionReassignmentsRequestData> request) {
        Map<String, OngoingTopicReassignment> ongoing = new LinkedHashMap<>();
        var budget = new AnswerBudget();
        if (request.data().topics() == null) {
            image.topics().forEachReassigning((topic, index) -> describe(ongoing, topic, index, budget));
        } else {
            for (var asked : request.data().topics()) {
                Topic topic = image.topics().byName(asked.name());
                for (int index : asked.partitionIndexes()) {
                    if (topic != null && topic.hasPartition(index) && topic.isReassigning(index)) {
                        describe(ongoing, topic, index, budget);
                    }
                }
            }
        }
        return new ListPartitionReassignmentsResponseData()
                .setErrorMessage(null)
                .setTopics(new ArrayList<>(ongoing.values()));
    }

    /** A new target replaces that of a move in progress. Replicas that are still being added are still awaited. */
    private static void start(PartitionEdit edit, int[] target) {
        PartitionRecord partition = edit.before();
        int[] removing = sorted(without(partition.replicas(), target));
        int[] adding = sorted(without(target, without(partition.replicas(), partition.addingReplicas())));
        edit.assignment(concat(target, removing), adding, removing);
    }

    private void cancel(PartitionEdit edit) {
        PartitionRecord partition = edit.before();
        if (partition.addingReplicas().length == 0 && partition.removingReplicas().length == 0) {
            throw new NoReassignmentInProgressException("The partition is not being reassigned.");
        }
        int[] original = without(partition.replicas(), partition.addingReplicas());
        int[] isr = without(partition.isr(), partition.addingReplicas());
        if (isr.length == 0) {
            if (original.length == 0 || !edit.topicAllowsUnclean()) {
                throw new InvalidReplicaAssignmentException("None of the original replicas is in sync, so cancelling"
                        + " could lose messages. Wait for one to catch up, or set unclean.leader.election.enable.");
            }
            if (holds.waitsForAny(partition)) {
                throw new InvalidReplicaAssignmentException("None of the original replicas is in sync, and a replica's"
                        + " broker has only just been fenced. Cancel again once broker.session.timeout.ms has passed.");
            }
            isr = new int[] {original[0]};
        }
        holds.uncleanIfAllowed(edit.assignment(original, NONE, NONE).isr(isr));
    }

    private static void requireSameFactor(PartitionRecord partition, int[] target) {
        int factor = without(partition.replicas(), partition.removingReplicas()).length;
        if (target.length != factor) {
            throw new InvalidReplicationFactorException("The move would change the replication factor from " + factor
                    + " to " + target.length + ", which the request forbids. Name " + factor + " brokers.");
        }
    }

    private static void describe(
            Map<String, OngoingTopicReassignment> ongoing, Topic topic, int index, AnswerBudget budget) {
        // Each answer holds three lists, and a request may repeat a partition.
        budget.spend(3 + topic.replicaCount(index) / 2);
        PartitionRecord partition = topic.partition(index);
        ongoing.computeIfAbsent(topic.name(), name -> new OngoingTopicReassignment().setName(name))
                .partitions()
                .add(new OngoingPartitionReassignment()
                        .setPartitionIndex(index)
                        .setReplicas(BrokerIds.toList(partition.replicas()))
                        .setAddingReplicas(BrokerIds.toList(partition.addingReplicas()))
                        .setRemovingReplicas(BrokerIds.toList(partition.removingReplicas())));
    }
}
