package dev.quorate.tools.admin.topic;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.Refusals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponsePartition;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Topics as a broker has them. */
final class BrokerTopics extends TopicDirectory {
    private static final int PARTITIONS_PER_PAGE = 50_000;

    private final ClusterClient client;
    private @Nullable Map<TopicPartition, OngoingPartitionReassignment> reassignments;

    BrokerTopics(ClusterClient client) {
        this.client = client;
    }

    @Override
    public Map<String, UUID> ids() {
        var ids = new TreeMap<String, UUID>();
        for (var topic : client.call(Apis.METADATA, new MetadataRequestData().setTopics(null))
                .topics()) {
            ids.put(topic.name(), Uuids.fromKafka(topic.topicId()));
        }
        return ids;
    }

    @Override
    public List<TopicState> describe(List<String> names) {
        var states = new TreeMap<String, TopicState>();
        var request = new DescribeTopicPartitionsRequestData().setResponsePartitionLimit(PARTITIONS_PER_PAGE);
        names.forEach(
                name -> request.topics().add(new DescribeTopicPartitionsRequestData.TopicRequest().setName(name)));
        do {
            var page = client.call(Apis.DESCRIBE_TOPIC_PARTITIONS, request);
            for (var topic : page.topics()) {
                if (topic.errorCode() != Errors.UNKNOWN_TOPIC_OR_PARTITION.code()) {
                    Refusals.check("describe topic " + topic.name(), topic.errorCode(), null);
                    TopicState state = states.computeIfAbsent(
                            topic.name(),
                            name -> new TopicState(name, Uuids.fromKafka(topic.topicId()), new ArrayList<>()));
                    topic.partitions().forEach(partition -> state.partitions().add(partition(topic.name(), partition)));
                }
            }
            var next = page.nextCursor();
            request.setCursor(
                    next == null
                            ? null
                            : new DescribeTopicPartitionsRequestData.Cursor()
                                    .setTopicName(next.topicName())
                                    .setPartitionIndex(next.partitionIndex()));
        } while (request.cursor() != null);
        return List.copyOf(states.values());
    }

    private TopicState.Partition partition(String topic, DescribeTopicPartitionsResponsePartition partition) {
        var moving = reassignments().get(new TopicPartition(topic, partition.partitionIndex()));
        return new TopicState.Partition(
                partition.partitionIndex(),
                partition.leaderId(),
                partition.replicaNodes(),
                partition.isrNodes(),
                moving == null ? List.of() : moving.addingReplicas(),
                moving == null ? List.of() : moving.removingReplicas(),
                Objects.requireNonNullElse(partition.eligibleLeaderReplicas(), List.of()),
                Objects.requireNonNullElse(partition.lastKnownElr(), List.of()));
    }

    /** These need the controller and a permission of their own, so a description goes ahead without them. */
    private Map<TopicPartition, OngoingPartitionReassignment> reassignments() {
        if (reassignments == null) {
            reassignments = new HashMap<>();
            var outcome = client.tryAt(
                    client.target(),
                    Apis.LIST_PARTITION_REASSIGNMENTS,
                    version ->
                            new ListPartitionReassignmentsRequestData().setTimeoutMs((int) ClusterClient.BRIEF_WAIT_MS),
                    2 * ClusterClient.BRIEF_WAIT_MS);
            if (outcome instanceof Outcome.Answered<ListPartitionReassignmentsResponseData> answered) {
                for (var topic : answered.response().topics()) {
                    for (var partition : topic.partitions()) {
                        reassignments.put(new TopicPartition(topic.name(), partition.partitionIndex()), partition);
                    }
                }
            }
        }
        return reassignments;
    }
}
