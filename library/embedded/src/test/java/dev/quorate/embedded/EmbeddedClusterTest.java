package dev.quorate.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.quorate.node.role.Node;
import dev.quorate.storage.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class EmbeddedClusterTest {
    /** Without a quorum, an orderly stop would wait three seconds for each broker, and the lock for a minute. */
    @Test
    @Timeout(value = 55, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void closingWaitsNeitherForAQuorumNorForAnotherThread() {
        var cluster = EmbeddedCluster.builder().brokers(2).start();
        cluster.stopNode(1);
        var waiting = new FutureTask<>(cluster::activeController);
        var thread = new Thread(waiting);
        thread.start();
        await().atMost(Duration.ofSeconds(50)).until(() -> thread.getState() == Thread.State.TIMED_WAITING);

        cluster.close();
        cluster.close();

        assertThatThrownBy(waiting::get).hasMessageContaining("has been closed");
    }

    @Test
    void aControllerThatFindsDamageReopensAndRepairsItself() throws IOException {
        try (var cluster = EmbeddedCluster.builder().controllers(3).brokers(0).start()) {
            EmbeddedNode follower = cluster.node(cluster.activeController() % 3 + 1);
            Node before = follower.running().orElseThrow();
            Path segment = before.settings()
                    .directories()
                    .metadataDir()
                    .resolve("__cluster_metadata-0/00000000000000000000.log");
            byte[] whole = Arrays.copyOf(Files.readAllBytes(segment), 100);
            try (var file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.wrap(new byte[] {(byte) ~whole[80]}), 80);
            }

            // A node says this itself once no snapshot has covered the damage for 30 s.
            before.onFatal().accept(new StorageException(StorageException.Kind.DAMAGED, segment, "rot", "repair it"));

            await().atMost(Duration.ofSeconds(50))
                    .until(() -> !follower.running().orElseThrow().equals(before));
            cluster.awaitReady();
            assertThat(Files.readAllBytes(segment)).startsWith(whole);
        }
    }

    @Test
    void anyOtherFailureStopsTheNodeAndIsReported() {
        try (var cluster = EmbeddedCluster.builder().brokers(0).start()) {
            cluster.node(1).running().orElseThrow().fail("A sync failed.");

            assertThatThrownBy(cluster::awaitReady).hasMessageContaining("A sync failed.");
        }
    }
}
