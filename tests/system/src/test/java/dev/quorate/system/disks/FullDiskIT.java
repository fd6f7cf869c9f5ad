package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The node's directory is a small file system in memory, mounted in a namespace that ends with the process. */
@Tag("long")
class FullDiskIT {
    private static final String ON_A_FULL_DISK = """
            cp -a "$0" "$0.seed" && mount -t tmpfs -o size=2m tmpfs "$0" && cp -a "$0.seed/." "$0" && rm -r "$0.seed" || exit
            cat /dev/zero > "$0/ballast" 2> /dev/null
            exec "$@"
            """;

    @Test
    void aLeaderWhoseDiskFillsStoresTheNextEpochAndCatchesUpLater() throws Exception {
        assumeMountNamespaces();
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).build().format()) {
            for (ClusterNode node : cluster.controllers()) {
                Files.delete(startOnAFullDisk(node));
            }
            WriteLoad writes = cluster.writeLoad(4);
            writes.awaitProgress();
            cluster.controllers()
                    .forEach(node -> Await.that(node + " has its files")
                            .until(() ->
                                    Files.exists(ballast(node).resolveSibling("__cluster_metadata-0/quorum-state"))));

            ClusterNode leader = cluster.awaitLeader();
            assertThatThrownBy(() -> Files.write(ballast(leader), new byte[4 << 20]))
                    .isInstanceOf(IOException.class);
            leader.awaitLog("acknowledges nothing");
            Await.that("another voter leads").until(() -> cluster.awaitLeader().id() != leader.id());
            writes.awaitProgress();
            Files.delete(ballast(leader));
            leader.awaitLog("has room again");
            writes.assertNothingLost();
            cluster.nodes().forEach(ClusterNode::requireRunning);
        }
    }

    private static void assumeMountNamespaces() throws IOException, InterruptedException {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
                "Mount namespaces are not allowed here");
    }

    /** Returns the file that fills the disk, once the node is waiting for room. */
    private static Path startOnAFullDisk(ClusterNode node) {
        node.wrapWith(
                        "unshare",
                        "-rm",
                        "sh",
                        "-c",
                        ON_A_FULL_DISK,
                        node.dataDirectory().toString())
                .start()
                .awaitLog("the disk is full");
        return ballast(node);
    }

    private static Path ballast(ClusterNode node) {
        return Path.of(
                "/proc/" + node.process().pid() + "/root" + node.dataDirectory().toAbsolutePath(), "ballast");
    }

    @Test
    void aNodeWaitsForRoomAtItsStartAndWhileItRuns() throws Exception {
        assumeMountNamespaces();
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.QUORATE).build().format()) {
            ClusterNode node = cluster.node(1);
            // Where its translations are installed, the C library then reports the full disk in German.
            node.environment("LC_ALL", "C.UTF-8").environment("LANGUAGE", "de");
            Path ballast = startOnAFullDisk(node);
            Files.delete(ballast);
            WriteLoad writes = cluster.writeLoad(4);
            writes.awaitProgress();
            assertThat(node.log()).containsOnlyOnce("the disk is full");

            assertThatThrownBy(() -> Files.write(ballast, new byte[4 << 20])).isInstanceOf(IOException.class);
            node.awaitLog("acknowledges nothing");
            Files.delete(ballast);
            writes.awaitProgress();
            writes.assertNothingLost();
            assertThat(node.log()).doesNotContain("Exception");
        }
    }
}
