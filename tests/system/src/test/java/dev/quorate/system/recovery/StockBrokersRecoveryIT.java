package dev.quorate.system.recovery;

import static dev.quorate.system.recovery.Runbook.quorate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.Traffic;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's runbooks, under Apache Kafka's own brokers while they carry messages. */
@Tag("long")
class StockBrokersRecoveryIT {
    @Test
    void twoOfThreeControllersAreLostForGood() {
        try (Cluster cluster = stockBrokers().dynamic().start();
                Traffic traffic = Traffic.start(cluster)) {
            Admin admin = cluster.admin();
            ClusterNode survivor = cluster.node(1);
            survivor.kill();
            // The survivor still takes this broker for a leader, and for in sync.
            ClusterNode lagging = stopLeaderOfFirstPartition(cluster, admin);
            traffic.awaitProgress();
            lose(cluster.node(2), cluster.node(3));
            traffic.awaitProgress();

            quorate("storage", "recover", "-c", survivor.settingsFile(), Runbook.collectBrokerCopies(cluster), "--yes")
                    .successfulOutput();
            survivor.start();
            Runbook.addVoter(cluster, cluster.node(2));
            Runbook.addVoter(cluster, cluster.node(3));
            restartBrokersFrom(lagging, cluster, admin, traffic);

            assertThat(Runbook.voters(cluster)).containsExactly(1, 2, 3);
            traffic.verify();
        }
    }

    @Test
    void allThreeControllersAreLostLongAfterTheBackup() throws IOException {
        try (Cluster cluster = stockBrokers().start()) {
            Admin admin = cluster.admin();
            Path backup;
            try (Traffic traffic = Traffic.start(cluster)) {
                backup = Runbook.backUp(cluster);
                restoreWithBrokersCopies(backup, cluster, admin, traffic);
                traffic.verify();
            }
            restoreFromTheBackupAlone(backup, cluster, admin);
        }
    }

    private static void restoreWithBrokersCopies(Path backup, Cluster cluster, Admin admin, Traffic traffic)
            throws IOException {
        get(admin.createTopics(List.of(new NewTopic("late", 1, (short) 3))).all());
        ClusterNode lagging = stopLeaderOfFirstPartition(cluster, admin);
        // A broker takes a new block of producer ids at every start.
        long issued = newProducerId(lagging.start().awaitListening());
        awaitFullIsrs(admin);
        lagging.stop();
        List<Integer> others = cluster.brokers().stream()
                .filter(broker -> broker != lagging)
                .map(ClusterNode::id)
                .toList();
        reassignSecondPartition(admin, others);
        traffic.awaitProgress();
        lose(cluster.node(1), cluster.node(2), cluster.node(3));
        traffic.awaitProgress();

        restore(backup, cluster, Runbook.collectBrokerCopies(cluster));
        restartBrokersFrom(lagging, cluster, admin, traffic);

        assertThat(ids(partitions(admin).get(1).replicas())).isEqualTo(others);
        assertThat(get(admin.listTopics().names())).contains("late");
        assertThat(newProducerId(lagging)).isGreaterThan(issued);
    }

    /** The brokers are by now one margin ahead of the backup, as after any earlier restore. */
    private static void restoreFromTheBackupAlone(Path backup, Cluster cluster, Admin admin) throws IOException {
        ClusterNode broker = cluster.node(101);
        long issued = newProducerId(broker);
        cluster.killAll();
        lose(cluster.node(1), cluster.node(2), cluster.node(3));

        Result preview = quorate(
                List.of("restore", backup, "-c", cluster.node(1).settingsFile()),
                List.of("--roll-back", "--broker-copy", broker.dataDirectory(), "--dry-run"));
        assertThat(preview.successfulOutput()).contains("late: 1 partition on brokers [101]");
        restore(backup, cluster, List.of("--accept-message-loss", "--margin-factor", 2));
        cluster.start().awaitReady();

        awaitFullIsrs(admin);
        assertThat(get(admin.listTopics().names()))
                .contains(Traffic.PLAIN_TOPIC)
                .doesNotContain("late");
        assertThat(newProducerId(broker)).isGreaterThan(issued);
        assertThat(broker.dataDirectory()).isDirectoryContaining("glob:**/late-0.*-stray");
    }

    private static ClusterBuilder stockBrokers() {
        return Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .brokers(3, Kind.KAFKA)
                .set(Role.BROKER, "broker.heartbeat.interval.ms", 250)
                .set(Role.BROKER, "replica.fetch.backoff.ms", 100);
    }

    private static void lose(ClusterNode... controllers) {
        for (ClusterNode controller : controllers) {
            controller.kill();
            controller.wipe();
        }
    }

    private static void restore(Path backup, Cluster cluster, List<Object> flags) throws IOException {
        quorate(
                        List.of("restore", backup, "-c", cluster.node(1).settingsFile()),
                        flags,
                        List.of("--save-seed", Runbook.seedFile(cluster), "--yes"))
                .successfulOutput();
        Runbook.seedOthers(cluster, cluster.controllers().subList(1, 3));
        cluster.controllers().forEach(ClusterNode::start);
    }

    private static ClusterNode stopLeaderOfFirstPartition(Cluster cluster, Admin admin) {
        ClusterNode leader = cluster.node(partitions(admin).get(0).leader().id());
        leader.stop();
        Await.that("the ISR has shrunk")
                .until(() -> !ids(partitions(admin).get(0).isr()).contains(leader.id()));
        return leader;
    }

    private static void reassignSecondPartition(Admin admin, List<Integer> replicas) {
        var partition = new TopicPartition(Traffic.PLAIN_TOPIC, 1);
        get(admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
                .all());
        Await.that(partition + " is on " + replicas)
                .until(() -> ids(partitions(admin).get(1).replicas()).equals(replicas));
    }

    /** The broker that lags comes first: on a stale state it would lead, and the others would drop messages. */
    private static void restartBrokersFrom(ClusterNode lagging, Cluster cluster, Admin admin, Traffic traffic) {
        cluster.start().awaitReady();
        awaitFullIsrs(admin);
        for (ClusterNode broker : cluster.brokers()) {
            if (broker != lagging) {
                broker.stop();
                cluster.start().awaitReady();
                awaitFullIsrs(admin);
            }
            traffic.awaitProgress();
        }
    }

    private static long newProducerId(ClusterNode broker) {
        var request = new InitProducerIdRequestData().setTransactionalId(null).setTransactionTimeoutMs(60_000);
        return Await.that(broker + " issues a producer id")
                .until(
                        () -> {
                            try (Wire wire = broker.connect()) {
                                return wire.call(request, (short) 4, InitProducerIdResponseData.class);
                            }
                        },
                        response -> response.errorCode() == 0)
                .producerId();
    }

    private static void awaitFullIsrs(Admin admin) {
        Await.that("every ISR is full").until(() -> {
            Set<String> names = get(
                    admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
            return get(admin.describeTopics(names).allTopicNames()).values().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .allMatch(each -> each.isr().size() == each.replicas().size());
        });
    }

    private static List<TopicPartitionInfo> partitions(Admin admin) {
        return get(admin.describeTopics(List.of(Traffic.PLAIN_TOPIC)).allTopicNames())
                .get(Traffic.PLAIN_TOPIC)
                .partitions();
    }

    private static List<Integer> ids(List<Node> nodes) {
        return nodes.stream().map(Node::id).toList();
    }

    private static <T> T get(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
