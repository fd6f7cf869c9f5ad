package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.Traffic;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock controllers are replaced one at a time and then put back, under stock brokers that carry messages. */
class SwapIT {
    private Cluster cluster;
    private QuorumTool tool;
    private WriteLoad writes;
    private Traffic messages;

    @AfterEach
    void stop() {
        if (messages != null) {
            messages.close();
        }
        cluster.close();
    }

    @Test
    void staticQuorum() throws Exception {
        swapInAndOut(Cluster.builder(), Kind.KAFKA);
    }

    @Test
    void dynamicQuorum() throws Exception {
        swapInAndOut(Cluster.builder().dynamic(), Kind.KAFKA);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({"3.9.2, static", "3.9.2, dynamic", "4.1.2, static", "4.1.2, dynamic"})
    void olderRelease(String version, String quorum) throws Exception {
        swapInAndOut(
                quorum.equals("static") ? Cluster.builder() : Cluster.builder().dynamic(), Kind.kafka(version));
    }

    private void swapInAndOut(ClusterBuilder plan, Kind stock) throws Exception {
        cluster = plan.controllers(3, stock)
                .brokers(2, stock)
                .set(ClusterNode.Role.CONTROLLER, "metadata.log.max.record.bytes.between.snapshots", 16_384)
                .start();
        tool = new QuorumTool(cluster);
        writes = cluster.writeLoad(1);
        messages = Traffic.start(cluster);
        awaitCalm();

        swapAllTo(Kind.QUORATE);
        swapAllTo(stock);

        writes.assertNothingLost();
        messages.verify();
        cluster.nodes().forEach(ClusterNode::requireRunning);
    }

    /** Followers go first, so that the old kind leads the new one, and sends a snapshot to one of them. */
    private void swapAllTo(Kind kind) throws IOException {
        swap(tool.followers().get(0), kind);
        ClusterNode leader = awaitLeaderOtherThan(kind);

        Await.that("the leader has a snapshot")
                .until(() -> !MetadataFiles.snapshots(leader).isEmpty());
        ClusterNode emptied = tool.followers().stream()
                .filter(node -> !node.kind().equals(kind))
                .findFirst()
                .orElseThrow();
        stopSafely(emptied);
        MetadataFiles.deleteLog(emptied);
        startAs(emptied, kind);
        assertThat(MetadataFiles.offsetOf(MetadataFiles.segments(emptied).get(0)))
                .as("where the log of a node that was sent a snapshot starts")
                .isPositive();

        swap(leader, kind);
    }

    /** On a slow machine, an election may have handed the quorum to the node that was just swapped. */
    private ClusterNode awaitLeaderOtherThan(Kind kind) {
        Await.that("the old kind leads").until(() -> {
            ClusterNode leader = cluster.awaitLeader();
            if (leader.kind().equals(kind)) {
                swap(leader, kind);
            }
            return !cluster.awaitLeader().kind().equals(kind);
        });
        return cluster.awaitLeader();
    }

    private void swap(ClusterNode node, Kind kind) {
        stopSafely(node);
        Result.ofQuorate("storage", "check", "-c", node.settingsFile().toString())
                .successfulOutput();
        startAs(node, kind);
    }

    private void stopSafely(ClusterNode node) {
        Await.that(node + " can be stopped")
                .untilAsserted(
                        () -> tool.ours("health", "--can-stop", node.id()).successfulOutput());
        node.stop();
    }

    private void startAs(ClusterNode node, Kind kind) {
        node.switchTo(kind).start().awaitListening();
        awaitCalm();
    }

    private void awaitCalm() {
        tool.awaitHealthy();
        writes.awaitProgress();
        messages.awaitProgress();
    }
}
