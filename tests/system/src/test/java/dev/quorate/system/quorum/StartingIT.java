package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Result;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Awkward but valid ways to start, and the ones that must wait for an operator. */
class StartingIT {
    @TempDir
    private Path scratch;

    @Test
    void namesThatResolveLateAndThenMove() throws IOException {
        Path hosts = Files.writeString(scratch.resolve("hosts"), "");
        try (Cluster cluster = Cluster.builder().controllers(2, Kind.QUORATE).build()) {
            ClusterNode first = cluster.node(1);
            ClusterNode second = cluster.node(2);
            for (ClusterNode node : cluster.nodes()) {
                node.set("controller.quorum.voters", "1@one.test:" + first.port() + ",2@two.test:" + second.port())
                        .set("listeners", "CONTROLLER://" + (node == first ? "one" : "two") + ".test:" + node.port())
                        .addJvmOptions("-Djdk.net.hosts.file=" + hosts);
            }
            cluster.format().start();
            cluster.nodes().forEach(node -> node.awaitLog(".test"));

            Files.writeString(hosts, "127.0.0.1 one.test\n127.0.0.1 two.test\n");
            WriteLoad load = cluster.writeLoad(1);
            load.awaitProgress();

            // Whichever of the two leads next, the first must reach the second, to ask for its vote or to fetch.
            second.kill();
            Await.that("the first voter is alone")
                    .until(() -> cluster.client()
                            .tryCall(Requests.describeQuorum(), DescribeQuorumResponseData.class)
                            .isEmpty());
            Files.writeString(hosts, "127.0.0.1 one.test\n127.0.0.2 two.test\n");
            second.moveTo("127.0.0.2").start();
            load.awaitProgress();
            load.assertNothingLost();
        }
    }

    @Test
    void wildcardListenersAdvertiseTheirEntryInTheVoterList() {
        try (Cluster cluster = Cluster.builder()
                .controllers(2, Kind.QUORATE)
                .eachNode(node ->
                        node.set("listeners", "CONTROLLER://" + (node.id() == 1 ? "0.0.0.0:" : ":") + node.port()))
                .start()) {
            ControllerClient client = cluster.client();
            var request = new DescribeClusterRequestData().setEndpointType((byte) 2);
            Await.that("both controllers are registered")
                    .untilAsserted(() -> assertThat(
                                    client.call(request, DescribeClusterResponseData.class).brokers().stream()
                                            .map(node -> node.host() + ":" + node.port()))
                            .containsExactlyInAnyOrder(
                                    cluster.node(1).address(), cluster.node(2).address()));
        }
    }

    @Test
    void ipv6AddressesPrintInAFormThatParsesBack() throws IOException {
        assumeTrue(
                NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null,
                "This machine has no ::1");
        try (Cluster cluster = Cluster.builder()
                .controllers(2, Kind.QUORATE)
                .dynamic()
                .hosts(id -> "::1")
                .start()) {
            String printed = "CONTROLLER://[::1]:" + cluster.node(2).port();

            assertThat(Result.ofQuorate("metadata-quorum", "--bootstrap-controller", printed, "describe", "--status")
                            .successfulOutput())
                    .contains(printed);
        }
    }

    @Test
    void anUntidyFileAndDirectoryAndAnOddClusterId() throws IOException {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .clusterId("-prod")
                .set("log.retention.hours", 24)
                .set("confluent.balancer.enable", true)
                .build()) {
            ClusterNode node = cluster.node(1);
            Path foreign = Files.createDirectories(node.dataDirectory().resolve("lost+found"))
                    .resolve("#1234");
            Files.writeString(foreign, "not ours");
            cluster.format();
            String clean = Files.readString(node.settingsFile()).replaceAll("(?m)^#.*\n", "");
            Path untidy =
                    Files.writeString(scratch.resolve("untidy.properties"), "\ufeff" + clean.replace("\n", "  \r\n"));

            node.startWith(untidy).awaitListening();

            cluster.awaitLeader();
            assertThat(new QuorumTool(cluster).ours("describe", "--status").successfulOutput())
                    .contains("ClusterId:              -prod\n");
            assertThat(node.stop()).isZero();
            assertThat(foreign).hasContent("not ours");
        }
    }

    @Test
    void aPeerOfAnotherClusterIsNamedOnce() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).clusterId("ours").build()) {
            ClusterNode stranger = cluster.node(3);
            cluster.format(cluster.node(1));
            cluster.format(cluster.node(2));
            stranger.format("theirs", List.of()).successfulOutput();
            cluster.start();

            stranger.awaitLog("ours");
            // A stale name may have led there, so the real voter 3 could still hold a log.
            cluster.node(1).awaitLog("is waiting").awaitLog("theirs");

            Await.that("the messages do not repeat")
                    .during(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(stranger.log()
                                    .lines()
                                    .filter(line -> line.contains("ours") && line.contains("theirs")))
                            .as("at most one for each peer, in each direction")
                            .hasSizeBetween(1, 4));

            stranger.kill();
            stranger.wipe();
            cluster.format(stranger);
            stranger.start();
            cluster.writeLoad(1).awaitProgress();
        }
    }

    @Tag("long")
    @Test
    void aVoterWhoseListIsCutDownToItselfLogsWhyItDoesNotLead() {
        try (Cluster cluster =
                Cluster.builder().controllers(2, Kind.QUORATE).build().format().start()) {
            cluster.awaitLeader();
            cluster.nodes().forEach(ClusterNode::kill);
            ClusterNode node = cluster.node(1);
            node.set("controller.quorum.voters", "1@" + node.address());

            node.start().awaitLog("the quorum has agreed on [1, 2]");

            assertThat(node.log()).contains("finds no leader", "quorate storage recover");
        }
    }

    @Test
    void staticDataWithOnlyBootstrapServersNeverElectsItself() {
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.QUORATE).build().format()) {
            ClusterNode node = cluster.node(1);
            node.unset("controller.quorum.voters").set("controller.quorum.bootstrap.servers", node.address());

            node.start().awaitLog("controller.quorum.voters");

            assertThat(new QuorumTool(cluster).ours("health").out())
                    .contains("There is no leader", "know no voters", "--standalone");
        }
    }
}
