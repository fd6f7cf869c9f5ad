package dev.quorate.embedded;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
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
}
