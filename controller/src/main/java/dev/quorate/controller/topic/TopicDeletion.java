package dev.quorate.controller.topic;

import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.controller.quota.MutationMeter;
import dev.quorate.controller.quota.MutationQuota;
import dev.quorate.image.Topic;
import dev.quorate.image.Topics;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.UnknownTopicIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** DeleteTopics, by name or by id. The reply tells a caller nothing about a topic that it may neither describe nor delete. */
public final class TopicDeletion implements Command<DeleteTopicsRequestData, DeleteTopicsResponseData> {
    private static final int FIRST_VERSION_WITH_DISABLED_ERROR = 3;
    private static final int FIRST_VERSION_WITH_STRICT_QUOTA = 5;

    /** Replaying a deletion reads each of the topic's partitions. So many take a few milliseconds. */
    private static final int PARTITIONS_PER_STEP = 100_000;

    /** How a request names a topic. The id is zero where it gives none. */
    private record Reference(@Nullable String name, Uuid id) implements Comparable<Reference> {
        /** With an order, a hash map stays quick when many hash codes are the same. */
        @Override
        public int compareTo(Reference other) {
            int byName = Objects.compare(name, other.name, Comparator.nullsFirst(Comparator.<String>naturalOrder()));
            return byName != 0 ? byName : id.compareTo(other.id);
        }
    }

    private record Doomed(Topic topic, DeletableTopicResult result) {}

    private final boolean enabled;
    private final MutationQuota quota;

    public TopicDeletion(ControllerSettings settings, MutationQuota quota) {
        this.enabled = settings.deleteTopicEnable();
        this.quota = quota;
    }

    @Override
    public Decision<DeleteTopicsResponseData> decide(Head head, Request<DeleteTopicsRequestData> request) {
        if (!enabled) {
            String message = "Deleting topics is turned off. Set delete.topic.enable=true on the controllers.";
            throw request.version() < FIRST_VERSION_WITH_DISABLED_ERROR
                    ? new InvalidRequestException(message)
                    : new TopicDeletionDisabledException(message);
        }
        var delete = TopicAccess.onClusterOrTopic(request.permissions(), AclOperation.DELETE);
        var describe = new TopicAccess(request.permissions(), AclOperation.DESCRIBE, delete.grantedOnCluster());
        List<DeletableTopicResult> results = new ArrayList<>();
        RequestedTopics<Reference, Reference> references = references(request.data(), results::add);
        var doomed = new RequestedTopics<UUID, Doomed>();
        for (Reference reference : references.entries()) {
            var result = new DeletableTopicResult().setName(reference.name()).setTopicId(reference.id());
            try {
                references.requireOnce(reference);
                Topic topic = find(head.image().topics(), reference, describe);
                if (describe.allowsSilently(topic.name())) {
                    result.setName(topic.name());
                }
                delete.require(topic.name());
                result.setName(topic.name());
                references.requireOnce(new Reference(null, Uuids.toKafka(topic.id())));
                doomed.add(topic.id(), new Doomed(topic, result.setTopicId(Uuids.toKafka(topic.id()))));
            } catch (ApiException e) {
                results.add(refuse(result, e));
            }
        }
        RecordLimit.check(doomed.entries().size());

        MutationMeter meter = quota.meter(head, request, FIRST_VERSION_WITH_STRICT_QUOTA);
        List<RemoveTopicRecord> records = new ArrayList<>();
        long partitions = 0;
        for (Doomed each : doomed.entries()) {
            try {
                doomed.requireOnce(each.topic().id());
                meter.charge(each.topic().partitionCount());
                records.add(new RemoveTopicRecord(each.topic().id()));
                partitions += each.topic().partitionCount();
                results.add(each.result());
            } catch (ApiException e) {
                results.add(refuse(each.result(), e));
            }
        }
        var response = new DeleteTopicsResponseData().setThrottleTimeMs(meter.throttleTimeMs());
        KeyedLists.fill(response.responses(), results);
        return partitions <= PARTITIONS_PER_STEP
                ? Decision.of(records, response)
                : Decision.unfinished(List.of(), new Removals(records.iterator(), response));
    }

    /** Deletes whole topics, some at a time. One that another request deletes first is gone all the same. */
    private record Removals(Iterator<RemoveTopicRecord> left, DeleteTopicsResponseData response)
            implements Decision.Rest<DeleteTopicsResponseData> {
        @Override
        public Decision<DeleteTopicsResponseData> decide(Head head) {
            List<MetadataRecord> records = new ArrayList<>();
            for (long partitions = 0; partitions < PARTITIONS_PER_STEP && left.hasNext(); ) {
                RemoveTopicRecord removal = left.next();
                Topic topic = head.image().topics().byId(removal.topicId());
                if (topic != null) {
                    records.add(removal);
                    partitions += topic.partitionCount();
                }
            }
            return left.hasNext() ? Decision.unfinished(records, this) : Decision.inSteps(records, response);
        }

        @Override
        public boolean isUrgent() {
            return false;
        }
    }

    private static RequestedTopics<Reference, Reference> references(
            DeleteTopicsRequestData data, Consumer<DeletableTopicResult> refused) {
        var requested = new RequestedTopics<Reference, Reference>();
        for (String name : data.topicNames()) {
            var reference = new Reference(name, Uuid.ZERO_UUID);
            requested.add(reference, reference);
        }
        for (var topic : data.topics()) {
            if ((topic.name() == null) == topic.topicId().equals(Uuid.ZERO_UUID)) {
                refused.accept(refuse(
                        new DeletableTopicResult().setName(topic.name()).setTopicId(topic.topicId()),
                        new InvalidRequestException(
                                "Name a topic by its name or by its id: one of them, and not both.")));
                continue;
            }
            var reference = new Reference(topic.name(), topic.topicId());
            requested.add(reference, reference);
        }
        return requested;
    }

    private static Topic find(Topics topics, Reference reference, TopicAccess describe) {
        String name = reference.name();

        if (name != null) {
            describe.require(name);
            Topic topic = topics.byName(name);
            if (topic == null) {
                throw new UnknownTopicOrPartitionException("There is no topic with this name.");
            }
            return topic;
        }
        Topic topic = topics.byId(Uuids.fromKafka(reference.id()));
        if (topic == null) {
            throw new UnknownTopicIdException("There is no topic with this id.");
        }
        return topic;
    }

    private static DeletableTopicResult refuse(DeletableTopicResult result, ApiException cause) {
        return result.setErrorCode(Errors.forException(cause).code()).setErrorMessage(cause.getMessage());
    }
}
