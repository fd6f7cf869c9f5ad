package dev.quorate.system.recovery;

import static dev.quorate.system.recovery.Operator.quorate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.harness.Wire;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Recovery and restore among Quorate's own nodes. */
class RecoveryIT {
    @Test
    void aLaggingSurvivorTakesTheBrokersCopyAndOldVotersChangeNothing() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .dynamic()
                .start()) {
            ClusterNode survivor = cluster.node(1);
            ClusterNode broker = cluster.node(101);
            createTopic(cluster, "early");
            Path backup = cluster.directory().resolve("metadata.backup");
            quorate("backup", "--bootstrap-controller", cluster.bootstrapControllers(), "-o", backup)
                    .successfulOutput();
            survivor.kill();
            createTopic(cluster, "late");
            awaitTopics(broker, "early", "late");
            cluster.controllers().forEach(ClusterNode::kill);

            Result refused =
                    quorate("storage", "recover", "-c", survivor.settingsFile(), "--survivor", backup, "--yes");
            assertThat(refused.exitCode()).isEqualTo(1);
            assertThat(refused.err()).contains("--accept-message-loss");
            List<Object> copies = Operator.directoriesOf(cluster.brokers());
            quorate("storage", "recover", "-c", survivor.settingsFile(), copies, "--yes")
                    .successfulOutput();

            survivor.start();
            createTopic(cluster, "after");
            awaitTopics(broker, "early", "late", "after");
            int epoch = cluster.client().describeQuorum().leaderEpoch();

            // The two are a majority of the old voters, so they elect a leader of their own.
            cluster.node(2).start();
            cluster.node(3).start().awaitLog("another history");
            cluster.node(2).awaitLog("another history");
            try (Wire wire = survivor.connect()) {
                var created = wire.call(Requests.createTopics(List.of("last"), 1, 1), CreateTopicsResponseData.class);
                assertThat(created.topics().find("last").errorCode()).isZero();
            }
            awaitTopics(broker, "early", "late", "after", "last");
            cluster.node(2).kill();
            cluster.node(3).kill();
            assertThat(cluster.client().describeQuorum().leaderEpoch()).isEqualTo(epoch);
            assertThat(Operator.voters(cluster)).containsExactly(1);
        }
    }

    @Test
    @Tag("long")
    void aLoneDamagedVoterComesBackFromABrokersCopy() throws IOException {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .start()) {
            ClusterNode voter = cluster.node(1);
            createTopic(cluster, "kept");
            awaitTopics(cluster.node(101), "kept");
            voter.stop();
            damage(voter);
            voter.start().awaitLog("quorate storage recover").stop();

            quorate(
                            "storage",
                            "recover",
                            "-c",
                            voter.settingsFile(),
                            Operator.directoriesOf(cluster.brokers()),
                            "--yes")
                    .successfulOutput();
            voter.start();
            createTopic(cluster, "after");
            awaitTopics(cluster.node(101), "kept", "after");
        }
    }

    @Test
    @Tag("long")
    void aDamagedMajorityOfAStaticQuorumStartsFromOneSeed() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            WriteLoad writes = cluster.writeLoad(2);
            writes.awaitProgress();
            ClusterNode sound = cluster.awaitLeader();
            List<ClusterNode> others = new ArrayList<>(cluster.controllers());
            others.remove(sound);
            for (ClusterNode node : others) {
                node.stop();
                damage(node);
                // With its mark it would know how far its log had reached, and could elect the sound voter.
                Files.delete(node.metadataDirectory().resolve("quorate-durable-mark"));
            }
            sound.stop();
            cluster.start();
            others.get(0).awaitLog("quorate storage recover");
            cluster.killAll();

            Path seed = cluster.directory().resolve("quorum.seed");
            Result done = quorate(
                    List.of("storage", "recover", "-c", others.get(0).settingsFile()),
                    List.of("--survivor", sound.dataDirectory(), "--accept-message-loss"),
                    List.of("--save-seed", seed, "--yes"));
            done.successfulOutput();
            assertThat(done.err()).contains("DAMAGED", "State: " + sound.dataDirectory());
            for (ClusterNode node : List.of(sound, others.get(1))) {
                quorate("restore", "--seed", seed, "-c", node.settingsFile(), "--yes")
                        .successfulOutput();
            }
            cluster.start().awaitReady();
            writes.awaitProgress();
            writes.assertNothingLost();
        }
    }

    @Test
    @Tag("long")
    void votersThatHaveAllMovedLoseNothing() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).dynamic().start()) {
            WriteLoad writes = cluster.writeLoad(2);
            writes.awaitProgress();
            String voters = cluster.controllers().stream()
                    .map(node -> node.id() + "@127.0.0.2:" + node.port())
                    .collect(Collectors.joining(","));
            Runnable move = () -> {
                cluster.controllers()
                        .forEach(node -> node.moveTo("127.0.0.2").set("listeners", "CONTROLLER://" + node.address()));
                cluster.controllers()
                        .forEach(node ->
                                node.set("controller.quorum.bootstrap.servers", cluster.bootstrapControllers()));
            };

            assertThat(new Operator(cluster).moveVoters(move, voters)).contains("May be lost: nothing");
            cluster.start().awaitReady();
            assertThat(Operator.voters(cluster)).containsExactly(1, 2, 3);
            writes.awaitProgress();
            writes.assertNothingLost();
        }
    }

    @Test
    @Tag("long")
    void aStockQuorumIsBackedUpAndRestoredAtAPointInTime() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.KAFKA)
                .brokers(1, Kind.QUORATE)
                .start()) {
            createTopic(cluster, "early");
            long offset = cluster.client().describeQuorum().highWatermark() - 1;
            createTopic(cluster, "late");
            Path file = cluster.directory().resolve("early.backup");
            assertThat(quorate("backup", "--bootstrap-server", cluster.bootstrapServers(), "--at", offset, "-o", file)
                            .successfulOutput())
                    .contains("1 topic with");
            ClusterNode controller = cluster.node(1);
            assertThat(quorate("storage", "recover", "-c", controller.settingsFile(), "--yes")
                            .err())
                    .contains("A node is running");
            cluster.killAll();

            quorate(
                            List.of("restore", file, "-c", controller.settingsFile()),
                            Operator.directoriesOf(cluster.brokers()),
                            List.of("--roll-back", "--accept-message-loss", "--yes"))
                    .successfulOutput();
            cluster.start().awaitReady();
            awaitTopics(cluster.node(101), "early");
        }
    }

    /** Tries until the broker is unfenced. */
    private static void createTopic(Cluster cluster, String name) {
        ControllerClient client = cluster.client();
        Await.that(name + " is created").untilAsserted(() -> client.createTopic(name, 1, 1));
    }

    private static void damage(ClusterNode node) throws IOException {
        Path segment = node.metadataDirectory().resolve("00000000000000000000.log");
        try (var file = new RandomAccessFile(segment.toFile(), "rw")) {
            file.setLength(file.length() / 2);
        }
    }

    private static void awaitTopics(ClusterNode broker, String... names) {
        Await.that(broker + " lists " + List.of(names)).untilAsserted(() -> {
            try (Wire wire = broker.connect()) {
                assertThat(wire.call(new MetadataRequestData().setTopics(null), MetadataResponseData.class)
                                .topics())
                        .extracting(topic -> topic.name())
                        .containsExactlyInAnyOrder(names);
            }
        });
    }
}
