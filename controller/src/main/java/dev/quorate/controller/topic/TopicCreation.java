package dev.quorate.controller.topic;

import dev.quorate.controller.config.NewTopicConfigs;
import dev.quorate.controller.decision.Command;
import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.decision.RecordLimit;
import dev.quorate.controller.partition.BrokerIds;
import dev.quorate.controller.quota.MutationMeter;
import dev.quorate.controller.quota.MutationQuota;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.codec.KeyedLists;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** CreateTopics. Each topic succeeds or fails by itself, and those that succeed appear together. */
public final class TopicCreation implements Command<CreateTopicsRequestData, CreateTopicsResponseData> {
    private static final Logger LOG = LoggerFactory.getLogger(TopicCreation.class);
    private static final int UNSET = -1;
    private static final int FIRST_VERSION_WITH_CONFIGS = 5;
    private static final int FIRST_VERSION_WITH_STRICT_QUOTA = 6;

    private final ControllerSettings settings;
    private final NewTopicConfigs configs;
    private final Optional<CreateTopicPolicy> policy;
    private final MutationQuota quota;
    private final RandomGenerator random;
    private final RandomGenerator tieBreaker;

    public TopicCreation(NodeSettings settings, Policies policies, MutationQuota quota, RandomGenerator random) {
        this.settings = settings.controller();
        this.configs = new NewTopicConfigs(settings, policies);
        this.policy = policies.createTopic();
        this.quota = quota;
        this.random = random;
        // Placement needs no secure source, which would cost more than all the rest.
        this.tieBreaker = new SplittableRandom(random.nextLong());
    }

    @Override
    public Decision<CreateTopicsResponseData> decide(Head head, Request<CreateTopicsRequestData> request) {
        var access = TopicAccess.onClusterOrTopic(request.permissions(), AclOperation.CREATE);
        var requested = new RequestedTopics<String, CreatableTopic>();
        for (CreatableTopic topic : request.data().topics()) {
            requested.add(topic.name(), topic);
        }
        List<CreatableTopicResult> results = new ArrayList<>();
        List<Admitted> admitted = new ArrayList<>();
        long partitions = 0;
        for (CreatableTopic topic : requested.entries()) {
            var result = new CreatableTopicResult().setName(topic.name()).setErrorMessage(null);
            results.add(result);
            try {
                requested.requireOnce(topic.name());
                TopicNames.requireNotReserved(topic.name());
                access.require(topic.name());
                admitted.add(new Admitted(topic, result));
                partitions += Math.max(0, partitionCount(topic));
            } catch (ApiException e) {
                refuse(result, e);
            }
        }
        // Before any placement, so that a request for billions of partitions costs nothing.
        RecordLimit.check(partitions);

        var batch = new Batch(head, request);
        for (Admitted each : admitted) {
            try {
                batch.create(each.topic(), each.result());
            } catch (ApiException e) {
                refuse(each.result(), e);
            }
            RecordLimit.check(batch.records.size());
        }
        var response = new CreateTopicsResponseData().setThrottleTimeMs(batch.meter.throttleTimeMs());
        KeyedLists.fill(response.topics(), results);
        return Decision.unlessValidateOnly(request.data().validateOnly(), batch.records, response);
    }

    private record Admitted(CreatableTopic topic, CreatableTopicResult result) {}

    /** The topics of one request. */
    private final class Batch {
        private final MetadataImage image;
        private final Request<CreateTopicsRequestData> request;
        private final MutationMeter meter;
        private final TopicNames names;
        private final NewPartitions partitions;
        private final List<MetadataRecord> records = new ArrayList<>();
        private @Nullable Map<String, @Nullable String> lastOverrides;
        private List<CreatableTopicConfigs> lastDescribed = List.of();

        Batch(Head head, Request<CreateTopicsRequestData> request) {
            this.image = head.image();
            this.request = request;
            this.meter = quota.meter(head, request, FIRST_VERSION_WITH_STRICT_QUOTA);
            this.names = new TopicNames(image.topics());
            this.partitions = new NewPartitions(image, tieBreaker);
        }

        void create(CreatableTopic topic, CreatableTopicResult result) {
            String name = topic.name();
            names.requireFree(name);
            Map<String, @Nullable String> overrides = new LinkedHashMap<>();
            for (var config : topic.configs()) {
                // The last value of a repeated key counts, but a null is an error wherever it stands.
                if (overrides.getOrDefault(config.name(), "") != null) {
                    overrides.put(config.name(), config.value());
                }
            }
            List<MetadataRecord> configRecords = configs.records(image, name, overrides);
            int[][] assignment = topic.assignments().isEmpty() ? placed(topic) : chosenByUser(topic);
            if (policy.isPresent()) {
                consult(policy.get(), topic, assignment, overrides);
            }
            meter.charge(assignment.length);

            UUID id = Uuids.random(random);
            names.take(name);
            records.add(new TopicRecord(name, id));
            records.addAll(configRecords);
            partitions.addRecords(records, id, 0, assignment);

            result.setTopicId(Uuids.toKafka(id));
            if (request.version() < FIRST_VERSION_WITH_CONFIGS) {
                return;
            }
            if (request.permissions().allowsSilently(AclOperation.DESCRIBE_CONFIGS, ResourceType.TOPIC, name)) {
                result.setNumPartitions(assignment.length)
                        .setReplicationFactor((short) assignment[0].length)
                        .setConfigs(described(overrides));
            } else {
                result.setTopicConfigErrorCode(Errors.TOPIC_AUTHORIZATION_FAILED.code());
            }
        }

        /** The topics of one request mostly have the same configs. */
        private List<CreatableTopicConfigs> described(Map<String, @Nullable String> overrides) {
            if (!overrides.equals(lastOverrides)) {
                lastOverrides = overrides;
                lastDescribed = configs.described(image, overrides);
            }
            return lastDescribed;
        }

        private int[][] placed(CreatableTopic topic) {
            int factor = topic.replicationFactor() == UNSET
                    ? settings.defaultReplicationFactor()
                    : topic.replicationFactor();
            if (factor < 1) {
                throw new InvalidReplicationFactorException(
                        "The replication factor is " + factor + ". Give 1 or more, or -1 for the default.");
            }
            int count = partitionCount(topic);
            if (count < 1) {
                throw new InvalidPartitionsException(
                        "The number of partitions is " + count + ". Give 1 or more, or -1 for the default.");
            }
            return partitions.place(count, factor);
        }

        private int[][] chosenByUser(CreatableTopic topic) {
            if (topic.numPartitions() != UNSET || topic.replicationFactor() != UNSET) {
                throw new InvalidRequestException("A replica assignment implies the number of partitions and the"
                        + " replication factor. Leave both at -1.");
            }
            int[][] assignment = new int[topic.assignments().size()][];
            int factor = topic.assignments().iterator().next().brokerIds().size();
            for (var partition : topic.assignments()) {
                int index = partition.partitionIndex();
                if (index < 0 || index >= assignment.length || assignment[index] != null) {
                    throw new InvalidReplicaAssignmentException("Partition " + index + " is repeated or out of range."
                            + " Number the partitions from 0 to " + (assignment.length - 1) + ".");
                }
                assignment[index] = partitions.chosenByUser(partition.brokerIds(), factor);
            }
            return assignment;
        }
    }

    private int partitionCount(CreatableTopic topic) {
        if (!topic.assignments().isEmpty()) {
            return topic.assignments().size();
        }
        return topic.numPartitions() == UNSET ? settings.defaultPartitions() : topic.numPartitions();
    }

    /** A policy is shown either the counts or the assignment, whichever the client gave. */
    private static void consult(
            CreateTopicPolicy policy, CreatableTopic topic, int[][] assignment, Map<String, @Nullable String> configs) {
        CreateTopicPolicy.RequestMetadata metadata;
        if (topic.assignments().isEmpty()) {
            metadata = new CreateTopicPolicy.RequestMetadata(
                    topic.name(), assignment.length, (short) assignment[0].length, null, configs);
        } else {
            Map<Integer, List<Integer>> replicas = new TreeMap<>();
            for (int index = 0; index < assignment.length; index++) {
                replicas.put(index, BrokerIds.toList(assignment[index]));
            }
            metadata = new CreateTopicPolicy.RequestMetadata(topic.name(), null, null, replicas, configs);
        }
        try {
            policy.validate(metadata);
        } catch (ApiException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("The policy in {} failed on topic {}", ControllerSettings.CREATE_TOPIC_POLICY, topic.name(), e);
            throw new UnknownServerException("The topic policy failed. The active controller's log has the cause.");
        }
    }

    private static void refuse(CreatableTopicResult result, ApiException cause) {
        result.setErrorCode(Errors.forException(cause).code()).setErrorMessage(cause.getMessage());
    }
}
