package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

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
    void aNodeWaitsForRoomAtItsStartAndWhileItRuns() throws Exception {
        assumeTrue(
                new ProcessBuilder("sh", "-c", "unshare -rm true").start().waitFor() == 0,
                "Mount namespaces are not allowed here");
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.QUORATE).build().format()) {
            ClusterNode node = cluster.node(1);
            // Where its translations are installed, the C library then reports the full disk in German.
            node.environment("LC_ALL", "C.UTF-8").environment("LANGUAGE", "de");
            node.wrapWith(
                            "unshare",
                            "-rm",
                            "sh",
                            "-c",
                            ON_A_FULL_DISK,
                            node.dataDirectory().toString())
                    .start();
            Path ballast = Path.of(
                    "/proc/" + node.process().pid() + "/root"
                            + node.dataDirectory().toAbsolutePath(),
                    "ballast");

            node.awaitLog("the disk is full");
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
