package dev.quorate.benchmarks.wide;

import static dev.quorate.benchmarks.wide.Operation.counted;
import static dev.quorate.benchmarks.wide.Operation.numbered;
import static dev.quorate.benchmarks.wide.Operation.read;
import static dev.quorate.benchmarks.wide.Operation.untimed;
import static dev.quorate.benchmarks.wide.Operation.write;

import dev.quorate.harness.Requests;
import dev.quorate.harness.StandInBrokers;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignableTopic;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData.DirectoryData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData.TopicPartitions;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData.ListPartitionReassignmentsTopics;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** What happens to the partitions of one topic. Each round makes the topic anew, so that its epochs are known. */
final class PartitionOperations {
    private static final String TOPIC = "moving";
    private static final int FIRST = StandInBrokers.FIRST_ID;
    private static final int SECOND = FIRST + 1;
    private static final int THIRD = FIRST + 2;

    /** A broker with two directories. It stays fenced, so that a move to it never ends and placement avoids it. */
    private static final int SPARE = 2001;

    private static final List<Uuid> SPARE_DIRECTORIES = List.of(Uuid.randomUuid(), Uuid.randomUuid());

    private final int count;

    private PartitionOperations(int count) {
        this.count = count;
    }

    static List<Operation> lifeOf(int partitions) {
        return new PartitionOperations(partitions).all();
    }

    private List<Operation> all() {
        return List.of(
                change("CreateTopics with given replicas", client -> create(List.of(FIRST, SECOND, THIRD))),
                change("AlterPartition, shrink", client -> setIsr(client, 0, List.of(FIRST, SECOND))),
                change("AlterPartition, expand", client -> setIsr(client, 1, List.of(FIRST, SECOND, THIRD))),
                change("AlterPartitionReassignments, reorder", client -> reassign(List.of(SECOND, FIRST, THIRD))),
                change("ElectLeaders", client -> electPreferred()),
                untimed(PartitionOperations::registerSpare),
                change("AlterPartitionReassignments, start", client -> reassign(List.of(SECOND, FIRST, SPARE))),
                change("AssignReplicasToDirs", this::assignDirectory),
                list(
                        "ListPartitionReassignments by name",
                        List.of(new ListPartitionReassignmentsTopics()
                                .setName(TOPIC)
                                .setPartitionIndexes(indexes()))),
                list("ListPartitionReassignments of all topics", null),
                change("AlterPartitionReassignments, cancel", client -> reassign(null)),
                untimed(client -> TopicOperations.delete(List.of(TOPIC))),
                untimed(client -> new UnregisterBrokerRequestData().setBrokerId(SPARE)));
    }

    private Operation change(String action, Function<Client, ApiMessage> request) {
        return write(counted(action, count, "partition"), count, request);
    }

    private Operation list(String action, @Nullable List<ListPartitionReassignmentsTopics> topics) {
        return read(
                counted(action, count, "partition"),
                client -> new ListPartitionReassignmentsRequestData().setTopics(topics),
                ListPartitionReassignmentsResponseData.class,
                reply -> reply.topics().size() == 1
                        && reply.topics().get(0).partitions().size() == count);
    }

    private ApiMessage create(List<Integer> replicas) {
        CreateTopicsRequestData request = Requests.createTopics(List.of(TOPIC), -1, -1);
        var assignments = request.topics().find(TOPIC).assignments();
        for (int index : indexes()) {
            assignments.add(
                    new CreatableReplicaAssignment().setPartitionIndex(index).setBrokerIds(replicas));
        }
        return request;
    }

    private ApiMessage setIsr(Client client, int partitionEpoch, List<Integer> isr) {
        StandInBrokers brokers = client.stage.brokers;
        List<BrokerState> members = isr.stream()
                .map(id -> new BrokerState().setBrokerId(id).setBrokerEpoch(brokers.epoch(id)))
                .toList();
        var topic = new AlterPartitionRequestData.TopicData()
                .setTopicId(topicId(client))
                .setPartitions(numbered(
                        count,
                        index -> new AlterPartitionRequestData.PartitionData()
                                .setPartitionIndex(index)
                                .setPartitionEpoch(partitionEpoch)
                                .setNewIsrWithEpochs(members)));
        return new AlterPartitionRequestData()
                .setBrokerId(FIRST)
                .setBrokerEpoch(brokers.epoch(FIRST))
                .setTopics(List.of(topic));
    }

    private ApiMessage reassign(@Nullable List<Integer> replicas) {
        var moves = numbered(
                count,
                index -> new ReassignablePartition().setPartitionIndex(index).setReplicas(replicas));
        return new AlterPartitionReassignmentsRequestData()
                .setTopics(List.of(new ReassignableTopic().setName(TOPIC).setPartitions(moves)));
    }

    private ApiMessage electPreferred() {
        var request = new ElectLeadersRequestData().setElectionType(ElectionType.PREFERRED.value);
        request.topicPartitions().add(new TopicPartitions().setTopic(TOPIC).setPartitions(indexes()));
        return request;
    }

    private static ApiMessage registerSpare(Client client) {
        return StandInBrokers.registration(client.stage.cluster.id(), SPARE).setLogDirs(SPARE_DIRECTORIES);
    }

    private ApiMessage assignDirectory(Client client) {
        var topic = new AssignReplicasToDirsRequestData.TopicData()
                .setTopicId(topicId(client))
                .setPartitions(numbered(
                        count, index -> new AssignReplicasToDirsRequestData.PartitionData().setPartitionIndex(index)));
        return new AssignReplicasToDirsRequestData()
                .setBrokerId(SPARE)
                .setBrokerEpoch(
                        client.latest(BrokerRegistrationResponseData.class).brokerEpoch())
                .setDirectories(List.of(
                        new DirectoryData().setId(SPARE_DIRECTORIES.get(0)).setTopics(List.of(topic))));
    }

    private List<Integer> indexes() {
        return numbered(count, index -> index);
    }

    private static Uuid topicId(Client client) {
        return client.latest(CreateTopicsResponseData.class)
                .topics()
                .find(TOPIC)
                .topicId();
    }
}
