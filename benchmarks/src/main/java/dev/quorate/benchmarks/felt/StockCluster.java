package dev.quorate.benchmarks.felt;

import static dev.quorate.harness.SteadyProducer.TOPIC;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.ClusterWatch;
import dev.quorate.harness.Kind;
import dev.quorate.harness.SteadyProducer;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.ElectionType;

/** A quorum with three stock brokers on their defaults, and a default producer that never stops. */
final class StockCluster implements AutoCloseable {
    private static final Duration SETTLING = Duration.ofSeconds(3);
    /** The harness's other settings for a stock broker are there to make tests cheap. */
    private static final List<String> NEEDED_SETTINGS = List.of(
            "node.id",
            "process.roles",
            "listeners",
            "controller.listener.names",
            "listener.security.protocol.map",
            "controller.quorum.voters",
            "log.dirs");

    final Cluster cluster;
    final ClusterWatch watch;
    final Admin admin;
    final SteadyProducer producer;

    StockCluster(ClusterBuilder quorum) {
        cluster = quorum.brokers(3, Kind.KAFKA)
                .eachNode(StockCluster::useDefaults)
                .start();
        watch = cluster.watch();
        admin = cluster.admin();
        producer = new SteadyProducer(cluster);
        settle();
    }

    /** The heap and the collector are those of Kafka's start script. */
    private static void useDefaults(ClusterNode node) {
        if (node.role() == Role.BROKER) {
            node.jvmOptions("-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20");
            List.copyOf(node.settings().keySet()).stream()
                    .filter(key -> !NEEDED_SETTINGS.contains(key))
                    .forEach(node::unset);
        }
    }

    /** Returns when each broker leads its share, and messages have flowed for a while. */
    void settle() {
        watch.awaitFullIsrs(TOPIC);
        Await.that("an election of preferred leaders is taken")
                .until(() -> admin.electLeaders(ElectionType.PREFERRED, null).partitions().get().values().stream()
                        .allMatch(error -> error.isEmpty()));
        watch.awaitPreferredLeaders(TOPIC, Await.PATIENCE);
        producer.awaitProgress();
        Await.pause(SETTLING);
    }

    /** Fails if a message was lost or repeated. */
    @Override
    public void close() {
        try (cluster;
                producer) {
            producer.verify();
        }
    }
}
