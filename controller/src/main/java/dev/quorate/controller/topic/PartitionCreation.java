package dev.quorate.controller.topic;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.controller.quota.MutationMeter;
import dev.quorate.controller.quota.MutationQuota;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.Topic;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.protocol.Errors;

/** CreatePartitions: adds partitions to existing topics. */
public final class PartitionCreation implements Command<CreatePartitionsRequestData, CreatePartitionsResponseData> {
    private static final int FIRST_VERSION_WITH_STRICT_QUOTA = 3;

    private record Admitted(Topic topic, CreatePartitionsTopic asked, CreatePartitionsTopicResult result) {
        int added() {
            return asked.count() - topic.partitionCount();
        }
    }

    private final MutationQuota quota;
    private final RandomGenerator tieBreaker;

    public PartitionCreation(MutationQuota quota, RandomGenerator random) {
        this.quota = quota;
        this.tieBreaker = new SplittableRandom(random.nextLong());
    }

    @Override
    public Decision<CreatePartitionsResponseData> decide(Head head, Request<CreatePartitionsRequestData> request) {
        var access = TopicAccess.onEachTopic(request.permissions(), AclOperation.ALTER);
        var requested = new RequestedTopics<String, CreatePartitionsTopic>();
        for (CreatePartitionsTopic asked : request.data().topics()) {
            requested.add(asked.name(), asked);
        }
        var response = new CreatePartitionsResponseData();
        List<Admitted> admitted = new ArrayList<>();
        long added = 0;
        for (CreatePartitionsTopic asked : requested.entries()) {
            var result = new CreatePartitionsTopicResult().setName(asked.name());
            response.results().add(result);
            try {
                requested.requireOnce(asked.name());
                access.require(asked.name());
                var growth = new Admitted(smallerTopic(head.image(), asked), asked, result);
                admitted.add(growth);
                added += growth.added();
            } catch (ApiException e) {
                refuse(result, e);
            }
        }
        RecordLimit.check(added);

        MutationMeter meter = quota.meter(head, request, FIRST_VERSION_WITH_STRICT_QUOTA);
        var partitions = new NewPartitions(head.image(), tieBreaker);
        List<MetadataRecord> records = new ArrayList<>();
        for (Admitted growth : admitted) {
            try {
                int[][] assignment = assign(growth, partitions);
                meter.charge(assignment.length);
                partitions.addRecords(
                        records, growth.topic().id(), growth.topic().partitionCount(), assignment);
            } catch (ApiException e) {
                refuse(growth.result(), e);
            }
        }
        response.setThrottleTimeMs(meter.throttleTimeMs());
        return Decision.unlessValidateOnly(request.data().validateOnly(), records, response);
    }

    private static Topic smallerTopic(MetadataImage image, CreatePartitionsTopic asked) {
        Topic topic = image.topics().byName(asked.name());
        if (topic == null) {
            throw new UnknownTopicOrPartitionException("There is no such topic. Create it first.");
        }
        if (asked.count() <= topic.partitionCount()) {
            throw new InvalidPartitionsException("The topic has " + topic.partitionCount()
                    + " partitions already, and can only grow. Ask for a larger total than that.");
        }
        return topic;
    }

    private static int[][] assign(Admitted growth, NewPartitions partitions) {
        // The replicas that a move is about to drop are no part of the topic's replication factor.
        PartitionRecord first = growth.topic().partition(0);
        int factor = first.replicas().length - first.removingReplicas().length;
        var chosen = growth.asked().assignments();
        if (chosen == null) {
            return partitions.place(growth.added(), factor);
        }
        if (chosen.size() != growth.added()) {
            throw new InvalidReplicaAssignmentException("The request adds " + growth.added() + " partitions but lists"
                    + " replicas for " + chosen.size() + ". Give one list for each new partition.");
        }
        int[][] assignment = new int[chosen.size()][];
        for (int i = 0; i < assignment.length; i++) {
            assignment[i] = partitions.chosenByUser(chosen.get(i).brokerIds(), factor);
        }
        return assignment;
    }

    private static void refuse(CreatePartitionsTopicResult result, ApiException cause) {
        result.setErrorCode(Errors.forException(cause).code()).setErrorMessage(cause.getMessage());
    }
}
