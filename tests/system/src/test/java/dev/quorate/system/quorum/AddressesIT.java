package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Names that lead to the wrong node, or to several, as they do under an orchestrator. */
@Tag("long")
class AddressesIT {
    @TempDir
    private Path scratch;

    private void publish(String... lines) throws IOException {
        Path draft = Files.write(scratch.resolve("draft"), List.of(lines));
        Files.move(draft, scratch.resolve("hosts"), StandardCopyOption.ATOMIC_MOVE);
    }

    private String useHosts() {
        return "-Djdk.net.hosts.file=" + scratch.resolve("hosts");
    }

    private Result quorumTool(String bootstrap, String... arguments) {
        List<String> words = new ArrayList<>(List.of("--bootstrap-controller", bootstrap));
        words.addAll(List.of(arguments));
        return Processes.run(Kind.QUORATE.command(List.of(useHosts()), "metadata-quorum", words));
    }

    @Test
    void votersRestartOnEachOthersAddressesWhileTheNamesAreStale() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).build()) {
            int port = cluster.node(1).port();
            String voters = "1@n1.test:%d,2@n2.test:%d,3@n3.test:%d".formatted(port, port, port);
            publish("127.0.0.11 n1.test", "127.0.0.12 n2.test", "127.0.0.13 n3.test");
            for (ClusterNode node : cluster.nodes()) {
                node.set("controller.quorum.voters", voters)
                        .set("listeners", "CONTROLLER://127.0.0.1" + node.id() + ":" + port)
                        .set("advertised.listeners", "CONTROLLER://n" + node.id() + ".test:" + port)
                        .addJvmOptions(useHosts());
            }
            cluster.format().start();
            Await.that("the quorum is healthy")
                    .untilAsserted(() -> quorumTool("n1.test:" + port, "health").successfulOutput());

            cluster.killAll();
            cluster.nodes()
                    .forEach(
                            node -> node.set("listeners", "CONTROLLER://127.0.0.1" + (node.id() % 3 + 1) + ":" + port));
            cluster.start().nodes().forEach(node -> node.awaitLog("reaches this node"));
            cluster.nodes().forEach(node -> node.awaitLog("reaches node"));

            publish("127.0.0.12 n1.test", "127.0.0.13 n2.test", "127.0.0.11 n3.test");
            Await.that("the quorum is healthy again")
                    .untilAsserted(() -> quorumTool("n1.test:" + port, "health").successfulOutput());
        }
    }

    @Test
    void nodesAndToolsAskEveryAddressOfABootstrapName() throws IOException {
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.QUORATE).dynamic().start()) {
            int port = cluster.node(1).port();
            String service = "service.test:" + port;
            // The leader's address comes last, after one that accepts connections and knows nothing.
            publish("127.0.0.12 service.test", "127.0.0.1 service.test");
            ClusterNode newcomer = cluster.add(ClusterNode.Role.CONTROLLER, Kind.QUORATE)
                    .set("listeners", "CONTROLLER://127.0.0.12:" + port)
                    .set("controller.quorum.bootstrap.servers", service)
                    .addJvmOptions(useHosts())
                    .start();
            new QuorumTool(cluster).awaitObserver(newcomer);

            newcomer.pause();
            assertThat(quorumTool(service, "describe", "--status").successfulOutput())
                    .containsPattern("LeaderId:\\s+1");
        }
    }

    @Test
    void aStockVoterIsListedOnlyWhereItAnswers() {
        try (Cluster cluster =
                Cluster.builder().controllers(2, Kind.QUORATE).dynamic().start()) {
            var tool = new QuorumTool(cluster);
            ClusterNode stock =
                    cluster.add(ClusterNode.Role.CONTROLLER, Kind.KAFKA).start();
            tool.awaitObserver(stock);
            Await.that("the stock node is a voter").until(() -> {
                tool.ours("add-controller", "--controller-id", stock.id());
                return tool.voters().contains(stock.id());
            });

            stock.kill();
            String wrong = cluster.node(1).address();
            stock.set("advertised.listeners", "CONTROLLER://" + wrong).start();
            String complaint = "Voter " + stock.id() + " advertises " + wrong + ", but another node answers there";
            Await.that("the leader says why it keeps the entry")
                    .failFast(stock::requireRunning)
                    .until(() -> (cluster.node(1).log() + cluster.node(2).log()).contains(complaint));
            assertThat(tool.ours("describe", "--status").successfulOutput()).contains(stock.address());

            stock.kill();
            String alias = "localhost:" + stock.port();
            stock.set("advertised.listeners", "CONTROLLER://" + alias).start();
            Await.that("an address that works is taken")
                    .untilAsserted(() ->
                            assertThat(tool.ours("describe", "--status").out()).contains(alias));
        }
    }
}
