package dev.quorate.benchmarks.replicas;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.benchmarks.Usage;
import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;

/**
 * A broker and then a voter join a cluster that already has its partitions. Those stay on the stand-in brokers, so
 * that Kafka's broker, like ours, holds only metadata.
 */
public final class ReplicaScenario implements Scenario {
    static final int PARTITIONS_PER_TOPIC = 100;
    static final String PREFIX = "topic-";

    private static final double TARGET = 2;
    private static final int TOPICS_PER_REQUEST = 50;

    private final String name;
    private final int topics;
    private final Row newBroker;
    private final Row resident;
    private final Row heap;
    private final Row write;
    private final Row oneTopic;
    private final Row configs;
    private final Row allTopics;
    private final Row restartedBroker;
    private final Row newVoter;
    private final Row removeVoter;
    private final Row addVoter;

    private ReplicaScenario(String name, int topics) {
        this.name = name;
        this.topics = topics;
        String size = String.format(Locale.ROOT, "%,d partitions: ", topics * PARTITIONS_PER_TOPIC);
        newBroker = Row.millis(size + "a new broker launched, until it serves", TARGET);
        resident = new Row(size + "its resident memory", Row.Unit.MEGABYTES, TARGET);
        heap = new Row(size + "its live heap", Row.Unit.MEGABYTES, TARGET);
        write = Row.millis(size + "a write through the broker", TARGET);
        oneTopic = new Row(size + "the broker's Metadata for one topic", Row.Unit.MICROSECONDS, TARGET);
        configs = new Row(size + "the broker's DescribeConfigs for one topic", Row.Unit.MICROSECONDS, TARGET);
        allTopics = Row.millis(size + "the broker's Metadata for all topics", TARGET);
        restartedBroker = Row.millis(size + "the broker restarted, until it serves", TARGET);
        newVoter = Row.millis(size + "a blank controller launched, until it votes and has caught up", TARGET);
        removeVoter = Row.millis(size + "RemoveRaftVoter", TARGET);
        addVoter = Row.millis(size + "AddRaftVoter of a controller that has caught up", TARGET);
    }

    public static Scenario small() {
        return new ReplicaScenario("replicas-small", 1);
    }

    public static Scenario large() {
        return new ReplicaScenario("replicas-large", 10_000);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Group group() {
        return Group.WIDE;
    }

    @Override
    public List<Row> rows() {
        return List.of(
                newBroker,
                resident,
                heap,
                write,
                oneTopic,
                configs,
                allTopics,
                restartedBroker,
                newVoter,
                removeVoter,
                addVoter);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum().dynamic().metadataOnlyStandIns())) {
            stage.createTopics(
                    PREFIX, topics, Math.min(topics, TOPICS_PER_REQUEST), PARTITIONS_PER_TOPIC, unused -> {});
            var marker = new Marker();
            ClusterNode broker = stage.cluster.add(Role.BROKER, contender.kind());
            figures.record(newBroker, millisUntilCurrent(stage, marker, broker, () -> awaitLive(broker)));
            figures.record(resident, Usage.residentMegabytes(broker));
            figures.record(heap, Usage.liveHeapMegabytes(broker));

            try (var client = new BrokerClient(broker, marker)) {
                figures.record(write, client.writeMicros() / 1000);
                figures.record(oneTopic, client.oneTopicMicros());
                figures.record(configs, client.describeConfigsMicros());
                figures.record(allTopics, client.allTopicsMicros((long) topics * PARTITIONS_PER_TOPIC) / 1000);
            }

            retire(stage, broker);
            figures.record(restartedBroker, millisUntilCurrent(stage, marker, broker, () -> awaitLive(broker)));
            retire(stage, broker);

            ClusterNode voter = stage.cluster.add(Role.CONTROLLER, contender.kind());
            var changes = new VoterChanges(stage, voter);
            figures.record(newVoter, millisUntilCurrent(stage, marker, voter, changes::join));
            awaitCalm(stage);
            VoterChanges.Millis millis = changes.leaveAndRejoin();
            figures.record(removeVoter, millis.remove());
            figures.record(addVoter, millis.add());
        }
    }

    /** From the launch until the node shows a write that follows all else in the log, and the last step is done. */
    private static double millisUntilCurrent(Stage stage, Marker marker, ClusterNode node, Runnable lastStep) {
        Stage.requireWritten(
                stage.cluster.client().call(marker.nextWrite(), IncrementalAlterConfigsResponseData.class));
        stage.awaitReplicated();
        awaitCalm(stage);
        return Stage.millisOf(() -> {
            marker.awaitOn(node.start());
            lastStep.run();
        });
    }

    /** Snapshots and compilation that earlier work has left behind are not the newcomer's cost. */
    private static void awaitCalm(Stage stage) {
        List<ClusterNode> running =
                stage.cluster.nodes().stream().filter(ClusterNode::isRunning).toList();
        Duration look = Duration.ofMillis(500);
        Await.that("the controllers are nearly idle").until(() -> {
            double before = Usage.cpuMicros(running);
            Await.pause(look);
            return (Usage.cpuMicros(running) - before) * 1000 < look.toNanos() / 4.0;
        });
    }

    private static void awaitLive(ClusterNode broker) {
        try (Wire wire = broker.connect()) {
            Await.that(broker + " lists itself")
                    .until(() -> wire.call(new MetadataRequestData(), MetadataResponseData.class)
                                    .brokers()
                                    .find(broker.id())
                            != null);
        }
    }

    /** Without the unregistration, Kafka's controllers would make the next run wait out this one's session. */
    private static void retire(Stage stage, ClusterNode broker) {
        broker.stop();
        var request = new UnregisterBrokerRequestData().setBrokerId(broker.id());
        var response = stage.cluster.client().call(request, UnregisterBrokerResponseData.class);
        Stage.require(response.errorCode() == 0, "The broker was not unregistered: " + response);
    }
}
