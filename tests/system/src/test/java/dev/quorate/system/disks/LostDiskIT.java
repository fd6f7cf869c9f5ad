package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes that come back with empty disks. */
class LostDiskIT {
    @Test
    void twoBlankNodesWaitForTheSurvivorAndAMistakenConsentStopsBothSides() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            Checks.write(cluster);
            ClusterNode survivor = cluster.awaitLeader();
            List<ClusterNode> blank = Checks.followers(cluster);
            survivor.stop();
            cluster.killAll();
            Path segment = Harm.newest(survivor, ".log");
            byte[] history = Files.readAllBytes(segment);
            for (ClusterNode node : blank) {
                Harm.WIPED_AND_FORMATTED.befall(cluster, node);
                node.start();
            }
            blank.forEach(node -> node.awaitLog(survivor.address() + " refuses connections"));
            assertThat(blank).noneMatch(node -> node.log().contains("founds a new quorum"));

            Result.ofQuorate(
                            "storage",
                            "found",
                            "-c",
                            blank.get(0).settingsFile().toString(),
                            "--yes")
                    .successfulOutput();
            WriteLoad writes = Checks.write(cluster);
            survivor.start();
            cluster.nodes().forEach(node -> node.awaitLog("stops serving"));
            survivor.stop();
            assertThat(segment).hasBinaryContent(history);

            Harm.WIPED_AND_FORMATTED.befall(cluster, survivor);
            survivor.start();
            writes.assertNothingLost();
        }
    }

    @Tag("long")
    @Test
    void twoBlankNodesThatCanReachTheSurvivorFoundNothing() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            Checks.write(cluster);
            cluster.killAll();
            cluster.node(1).start().awaitListening();
            Harm.WIPED_AND_FORMATTED.befall(cluster, cluster.node(2));
            Harm.WIPED_AND_FORMATTED.befall(cluster, cluster.node(3));
            Checks.assertNoneLeads(
                    cluster.node(1), cluster.node(2).start(), cluster.node(3).start());
            cluster.node(2).awaitLog("quorate storage recover");
        }
    }

    @Tag("long")
    @Test
    void aStockBrokerIsRefusedUnharmedWhenEveryVoterWasBlank() throws Exception {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.KAFKA)
                .start()) {
            ClusterNode broker = cluster.brokers().get(0);
            Path partition = broker.dataDirectory().resolve("precious-0");
            cluster.client().createTopic("precious", 1, 1);
            Await.that("the broker has the partition").until(() -> Files.isDirectory(partition));
            broker.stop();
            cluster.killAll();
            Path segment = Harm.newest(broker, ".log");
            byte[] copy = Files.readAllBytes(segment);
            Harm.WIPED_AND_FORMATTED.befall(cluster, cluster.node(1));
            cluster.node(1).start();
            // The new log grows past the broker's, where a check of offsets alone would find the two to match.
            ControllerClient client = cluster.client();
            cluster.standInBrokers(1);
            client.createTopic("other", 500, 1);

            broker.start();
            cluster.node(1).awaitLog("Node " + broker.id() + " is refused");
            broker.awaitLog("INCONSISTENT_CLUSTER_ID");
            broker.kill();

            assertThat(segment).hasBinaryContent(copy);
            assertThat(partition).isDirectory();
        }
    }

    @Tag("long")
    @Test
    void aQuorumOfTwoSurvivesOneNewDisk() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(2, Kind.QUORATE).start()) {
            WriteLoad writes = Checks.write(cluster);
            ClusterNode leader = cluster.awaitLeader();
            cluster.killAll();
            Harm.WIPED_AND_FORMATTED.befall(cluster, leader);

            cluster.start();

            writes.assertNothingLost();
            Checks.write(cluster);
        }
    }

    @Tag("long")
    @Test
    void twoFollowersWithAFlippedBitEachElectTheWholeLog() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            WriteLoad writes = Checks.write(cluster);
            List<ClusterNode> followers = Checks.followers(cluster);
            followers.forEach(ClusterNode::kill);
            cluster.killAll();
            for (ClusterNode follower : followers) {
                Harm.FLIPPED_BIT_MID_LOG.befall(cluster, follower);
            }

            cluster.start();

            writes.assertNothingLost();
            followers.forEach(Checks::awaitSound);
        }
    }

    @Tag("long")
    @Test
    void aNodeFormattedStandaloneThatStartsFirstWaitsAndThenJoins() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).dynamic().start()) {
            WriteLoad writes = Checks.write(cluster);
            cluster.killAll();
            ClusterNode node = cluster.node(1);
            node.wipe();
            node.format(cluster.id(), List.of("--standalone")).successfulOutput();

            Checks.assertNoneLeads(node.start().awaitLog("is waiting"));

            cluster.start();
            writes.assertNothingLost();
            assertThat(cluster.awaitLeader()).isNotSameAs(node);
        }
    }

    @Tag("long")
    @Test
    void aNodeFormattedStandaloneBesideALiveQuorumDoesNotLead() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).dynamic().start()) {
            WriteLoad writes = Checks.write(cluster);
            ClusterNode node = Checks.followers(cluster).get(0);
            node.kill();
            node.wipe();
            node.format(cluster.id(), List.of("--standalone")).successfulOutput();

            Checks.assertNoneLeads(node.start());
            Await.that("it follows the live quorum")
                    .until(() -> cluster.client().describeQuorum().observers().stream()
                            .anyMatch(observer -> observer.replicaId() == node.id() && observer.logEndOffset() > 0));
            writes.assertNothingLost();
        }
    }
}
