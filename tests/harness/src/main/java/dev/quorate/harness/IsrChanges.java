package dev.quorate.harness;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData.BrokerState;
import org.apache.kafka.common.message.AlterPartitionResponseData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsResponseData;

/** The leader of one partition, which shrinks and grows its ISR in turn. It needs three stand-in brokers. */
public final class IsrChanges implements AutoCloseable {
    private final Wire wire;
    private final StandInBrokers brokers;
    private final List<Integer> replicas;
    private final Uuid topicId;
    private int leaderEpoch;
    private int partitionEpoch;

    public IsrChanges(ClusterNode controller, StandInBrokers brokers) {
        this.wire = controller.connect();
        this.brokers = brokers;
        replicas = brokers.ids().subList(0, 3);
        var request = Requests.createTopics(List.of("isr-changes"), -1, -1);
        request.topics().iterator().next().assignments().add(new CreatableReplicaAssignment().setBrokerIds(replicas));
        var created = wire.call(request, CreateTopicsResponseData.class)
                .topics()
                .iterator()
                .next();
        ControllerClient.requireSuccess(created.errorCode(), "creating the topic whose ISR changes");
        topicId = created.topicId();
    }

    /** Returns the time from sending a change until the controller has answered that it committed. */
    public Duration next() {
        List<BrokerState> isr = replicas.subList(0, partitionEpoch % 2 == 0 ? 2 : 3).stream()
                .map(id -> new BrokerState().setBrokerId(id).setBrokerEpoch(brokers.epoch(id)))
                .toList();
        var change = new AlterPartitionRequestData.PartitionData()
                .setLeaderEpoch(leaderEpoch)
                .setPartitionEpoch(partitionEpoch)
                .setNewIsrWithEpochs(isr);
        var request = new AlterPartitionRequestData()
                .setBrokerId(replicas.get(0))
                .setBrokerEpoch(brokers.epoch(replicas.get(0)))
                .setTopics(List.of(new AlterPartitionRequestData.TopicData()
                        .setTopicId(topicId)
                        .setPartitions(List.of(change))));
        long startNanos = System.nanoTime();
        AlterPartitionResponseData response = wire.call(request, AlterPartitionResponseData.class);
        Duration took = Duration.ofNanos(System.nanoTime() - startNanos);
        ControllerClient.requireSuccess(response.errorCode(), "changing the ISR");
        var result = response.topics().get(0).partitions().get(0);
        ControllerClient.requireSuccess(result.errorCode(), "changing the ISR");
        if (result.partitionEpoch() != ++partitionEpoch) {
            throw new IllegalStateException("The ISR did not change: " + result);
        }
        leaderEpoch = result.leaderEpoch();
        return took;
    }

    @Override
    public void close() {
        wire.close();
    }
}
