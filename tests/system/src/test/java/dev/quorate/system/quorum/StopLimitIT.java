package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class StopLimitIT {
    /** Stands in for a disk that hangs: closing it neither ends nor can be interrupted. */
    public static final class Hanging implements CreateTopicPolicy {
        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void validate(RequestMetadata request) {}

        @Override
        public void close() {
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    @Test
    void aNodeThatCannotStopExitsAnyway() throws URISyntaxException {
        Path classes = Path.of(Hanging.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build()) {
            ClusterNode node = cluster.node(1)
                    .set("create.topic.policy.class.name", Hanging.class.getName())
                    .environment("CLASSPATH", classes.toString());
            cluster.format().start();
            node.awaitLog("has started").requestStop();

            assertThat(node.awaitExit()).isOne();
            assertThat(node.log()).contains("has not stopped within");
        }
    }
}
