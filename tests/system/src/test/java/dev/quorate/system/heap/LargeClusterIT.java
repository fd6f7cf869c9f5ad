package dev.quorate.system.heap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Clusters that fill their heaps. A node that runs out of memory exits, which fails the test. */
@Tag("long")
@Timeout(600)
class LargeClusterIT {
    private static final int PARTITIONS_PER_TOPIC = 1000;
    private static final int TOPICS_PER_REQUEST = 9;
    private static final int FIRST = StandInBrokers.FIRST_ID;

    @ParameterizedTest(name = "{1} partitions in {0}")
    @CsvSource({"-Xmx128m, 1000000", "-Xmx256m, 2000000"})
    void losesAndRegainsEveryBroker(String heap, int partitions) {
        try (Cluster cluster = voters(heap).start()) {
            StandInBrokers brokers = cluster.standInBrokers(3);
            ControllerClient client = cluster.client();
            create(client, partitions);

            brokers.silence(FIRST);
            awaitFencing(cluster, FIRST);
            brokers.silence(FIRST + 1);
            Await.that("the second broker may stop")
                    .until(() -> beat(client, brokers.heartbeat(FIRST + 1).setWantShutDown(true))
                            .shouldShutDown());
            brokers.silence(FIRST + 2);
            Await.that("the last broker is fenced")
                    .until(() -> beat(client, brokers.heartbeat(FIRST + 2).setWantFence(true))
                            .isFenced());
            Await.that("it is back")
                    .until(() -> !beat(client, brokers.heartbeat(FIRST + 2)).isFenced());

            var elections =
                    client.call(new ElectLeadersRequestData().setTopicPartitions(null), ElectLeadersResponseData.class);
            assertThat(elections.errorCode()).isZero();
            assertThat(elections.replicaElectionResults()).hasSize(partitions / PARTITIONS_PER_TOPIC);
            client.call(new UnregisterBrokerRequestData().setBrokerId(FIRST + 2), UnregisterBrokerResponseData.class);
            assertThat(delete(client, partitions)).allMatch(error -> error == Errors.NONE);
            cluster.nodes().forEach(ClusterNode::requireRunning);
        }
    }

    /** Two million partitions take 85 MB with the JVM's own, far more than 128 MB admits. An older release let them in. */
    @Test
    void overItsLimitAQuorumStillStartsFencesSnapshotsAndCatchesUp() throws IOException {
        try (Cluster cluster = voters("-Xmx256m")
                .set("metadata.log.segment.bytes", 8 << 20)
                .set("metadata.max.retention.bytes", 1)
                .set("metadata.log.max.record.bytes.between.snapshots", 40 << 20)
                .start()) {
            StandInBrokers brokers = cluster.standInBrokers(3);
            ControllerClient client = cluster.client();
            create(client, 2_000_000);
            cluster.nodes().forEach(ClusterNode::stop);
            cluster.nodes().forEach(node -> node.jvmOptions("-Xmx128m").start());
            cluster.nodes().forEach(node -> node.awaitLog("heap of 128 MiB"));
            assertThat(createTopics(client, List.of("more"))).containsExactly(Errors.POLICY_VIOLATION);

            ClusterNode leader = cluster.awaitLeader();
            ClusterNode laggard = cluster.nodes().get(leader.id() % 3);
            laggard.pause();
            long leftAt = client.describeQuorum().highWatermark();
            brokers.silence(FIRST);
            awaitFencing(cluster, FIRST);
            for (ClusterNode node : cluster.nodes()) {
                Await.that(node + " has deleted what the laggard lacks")
                        .until(() -> node.id() == laggard.id() || logStart(node) > leftAt + 200_000);
            }
            laggard.resume();

            laggard.awaitLog("no room for two images");
            long end = client.describeQuorum().highWatermark();
            Await.that("the laggard answers again").until(() -> {
                laggard.requireRunning();
                try (Wire wire = laggard.connect()) {
                    var versions = new ApiVersionsRequestData()
                            .setClientSoftwareName("test")
                            .setClientSoftwareVersion("1");
                    return wire.call(versions, ApiVersionsResponseData.class).finalizedFeaturesEpoch() >= end - 1;
                }
            });
            cluster.nodes().forEach(ClusterNode::requireRunning);
        }
    }

    @Test
    void brokersBringOneOfThemBackIntoAMillionIsrs() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(2, Kind.QUORATE)
                .jvmOptions("-Xmx128m")
                .start()) {
            for (String name : names(1_000_000)) {
                cluster.client().createTopic(name, PARTITIONS_PER_TOPIC, 2);
            }
            ClusterNode broker = cluster.brokers().get(0);
            long before = cluster.client().describeQuorum().highWatermark();

            broker.stop();
            broker.start();

            Await.that("it has left and rejoined each ISR").until(() -> {
                cluster.nodes().forEach(ClusterNode::requireRunning);
                return cluster.client().describeQuorum().highWatermark() > before + 2 * 1_000_000;
            });
        }
    }

    private static ClusterBuilder voters(String heap) {
        return Cluster.builder().controllers(3, Kind.QUORATE).jvmOptions(heap);
    }

    private static void create(ControllerClient client, int partitions) {
        List<String> names = names(partitions);
        for (int from = 0; from < names.size(); from += TOPICS_PER_REQUEST) {
            assertThat(createTopics(client, names.subList(from, Math.min(names.size(), from + TOPICS_PER_REQUEST))))
                    .isSubsetOf(Errors.NONE, Errors.TOPIC_ALREADY_EXISTS);
        }
    }

    private static List<Errors> createTopics(ControllerClient client, List<String> names) {
        return client
                .call(Requests.createTopics(names, PARTITIONS_PER_TOPIC, 3), CreateTopicsResponseData.class)
                .topics()
                .stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }

    private static List<Errors> delete(ControllerClient client, int partitions) {
        var request = new DeleteTopicsRequestData();
        names(partitions)
                .forEach(name -> request.topics().add(new DeleteTopicsRequestData.DeleteTopicState().setName(name)));
        return client.call(request, DeleteTopicsResponseData.class).responses().stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }

    private static List<String> names(int partitions) {
        return IntStream.range(0, partitions / PARTITIONS_PER_TOPIC)
                .mapToObj(i -> "t" + i)
                .toList();
    }

    private static BrokerHeartbeatResponseData beat(ControllerClient client, BrokerHeartbeatRequestData beat) {
        return client.call(beat, BrokerHeartbeatResponseData.class);
    }

    private static void awaitFencing(Cluster cluster, int broker) {
        Await.that("broker " + broker + " is fenced").until(() -> {
            cluster.nodes().forEach(ClusterNode::requireRunning);
            return cluster.nodes().stream().anyMatch(node -> node.log().contains("Fencing broker " + broker));
        });
    }

    private static long logStart(ClusterNode node) throws IOException {
        node.requireRunning();
        try (Stream<Path> files = Files.list(node.metadataDirectory())) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".log"))
                    .mapToLong(name -> Long.parseLong(name.substring(0, 20)))
                    .min()
                    .orElse(0);
        }
    }
}
