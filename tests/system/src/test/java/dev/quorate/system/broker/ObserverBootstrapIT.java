package dev.quorate.system.broker;

import static dev.quorate.system.broker.Admins.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An observer is the only address that a client or a command is given, in a cluster of Kafka's own. */
@Tag("long")
class ObserverBootstrapIT {
    private static final Path KCAT = Path.of("/usr/bin/kcat");

    @Test
    void kcatProducesAndConsumesInAGroupAndTheBrokerIsKnownToBeNeeded() throws IOException {
        assumeTrue(Files.isExecutable(KCAT), "kcat is not installed");
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.KAFKA)
                .brokers(1, Kind.KAFKA)
                .observers(1)
                .set(ClusterNode.Role.BROKER, "group.initial.rebalance.delay.ms", 0)
                .start()) {
            ClusterNode observer = cluster.observers().get(0);
            get(cluster.admin()
                    .createTopics(List.of(new NewTopic("orders", 1, (short) 1)))
                    .all());
            Await.that("the topic is known")
                    .until(() -> Admins.topicsOf(observer).contains("orders"));
            Path message = Files.writeString(cluster.directory().resolve("message"), "hello");

            kcat(observer, "-P", "-X", "enable.idempotence=true", "-t", "orders", message.toString());

            // The first group finds no __consumer_offsets yet, and the second does.
            for (String group : List.of("first", "second")) {
                assertThat(kcat(observer, "-G", group, "-X", "auto.offset.reset=earliest", "-c", "1", "orders"))
                        .isEqualTo("hello\n");
            }
            for (String bootstrap : List.of(
                    "--bootstrap-server=" + observer.address(),
                    "--bootstrap-server=" + cluster.brokers().get(0).address(),
                    "--bootstrap-controller=" + cluster.bootstrapControllers())) {
                Await.that("the broker is needed, by " + bootstrap).untilAsserted(() -> {
                    Result advice = Result.ofQuorate("metadata-quorum", bootstrap, "health", "--can-stop", "101");
                    assertThat(advice.out()).contains("kafka", "Not checked: The disk", "would go offline");
                    assertThat(advice.exitCode()).isEqualTo(1);
                });
            }
        }
    }

    private static String kcat(ClusterNode bootstrap, String... arguments) {
        var builder = new ProcessBuilder(KCAT.toString(), "-b", bootstrap.address());
        builder.command().addAll(List.of(arguments));
        return Processes.run(builder).successfulOutput();
    }
}
