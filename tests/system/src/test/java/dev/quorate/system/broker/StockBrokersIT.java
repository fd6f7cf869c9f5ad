package dev.quorate.system.broker;

import static dev.quorate.system.broker.Admins.awaitOutput;
import static dev.quorate.system.broker.Admins.get;
import static dev.quorate.system.broker.Admins.kafka;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.KafkaTools;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache Kafka's own brokers, carrying messages, on three Quorate controllers. */
class StockBrokersIT {
    @Test
    void currentBrokersAndToolsNoticeNothing() throws IOException {
        try (Cluster cluster = clusterOf(Kind.KAFKA).start();
                Traffic traffic = Traffic.start(cluster)) {
            surviveFaults(cluster, traffic);
            Admins.useTopicsConfigsAndAcls(cluster);
            useClusterAndFeatureTools(cluster);
            usePartitionTools(cluster);
            refuseAQuorateBroker(cluster);
            traffic.awaitProgress();
            traffic.verify();
        }
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"3.9.2", "4.1.2"})
    void olderBrokersNoticeNothing(String version) {
        String release = version.substring(0, version.lastIndexOf('.'));
        try (Cluster cluster = clusterOf(Kind.kafka(version))
                        .formatWith("--release-version", release)
                        .start();
                Traffic traffic = Traffic.start(cluster)) {
            surviveFaults(cluster, traffic);
            traffic.verify();
        }
    }

    private static ClusterBuilder clusterOf(Kind brokers) {
        return Admins.withAuthorizer(
                        Cluster.builder().controllers(3, Kind.QUORATE).brokers(3, brokers))
                .set(Role.CONTROLLER, "broker.session.timeout.ms", 4_000)
                .set(Role.BROKER, "broker.heartbeat.interval.ms", 250)
                .set(Role.BROKER, "replica.fetch.backoff.ms", 100);
    }

    private static void surviveFaults(Cluster cluster, Traffic traffic) {
        Admin admin = cluster.admin();

        cluster.awaitLeader().kill();
        traffic.awaitProgress();

        ClusterNode crashed = cluster.node(
                Admins.partitions(admin, Traffic.PLAIN_TOPIC).get(0).leader().id());
        crashed.kill();
        traffic.awaitProgress();
        cluster.start().awaitReady();
        Admins.awaitFullIsrs(admin);

        for (ClusterNode broker : cluster.brokers()) {
            broker.stop();
            cluster.start().awaitReady();
            Admins.awaitFullIsrs(admin);
            traffic.awaitProgress();
        }

        // Away from the leader, and then back onto a broker that must copy the whole partition.
        var moved = new TopicPartition(Traffic.PLAIN_TOPIC, 0);
        List<Integer> all = List.of(101, 102, 103);
        int leader = Admins.partitions(admin, moved.topic()).get(0).leader().id();
        reassign(admin, moved, all.stream().filter(id -> id != leader).toList());
        traffic.awaitProgress();
        reassign(admin, moved, all);
        Admins.awaitFullIsrs(admin);
        traffic.awaitProgress();

        cluster.controllers().forEach(ClusterNode::kill);
        for (int i = 0; i < 3; i++) {
            traffic.awaitProgress();
        }
        cluster.start().awaitReady();
        traffic.awaitProgress();
    }

    private static void reassign(Admin admin, TopicPartition partition, List<Integer> replicas) {
        get(admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
                .all());
        Await.that(partition + " is on " + replicas)
                .until(() ->
                        get(admin.listPartitionReassignments().reassignments()).isEmpty()
                                && Admins.ids(Admins.partitions(admin, partition.topic())
                                                .get(partition.partition())
                                                .replicas())
                                        .equals(replicas));
    }

    private static void useClusterAndFeatureTools(Cluster cluster) {
        assertThat(kafka(cluster, "cluster cluster-id")).contains(cluster.id());
        assertThat(kafka(cluster, "cluster list-endpoints")).contains("101", "102", "103");
        assertThat(kafka(cluster, "features describe")).containsPattern("FinalizedVersionLevel: 4.4-IV2");
        assertThat(kafka(cluster, "features disable --feature streams.version"))
                .contains("streams.version was disabled");
        assertThat(kafka(cluster, "features upgrade --feature streams.version=1"))
                .contains("upgraded to 1");
    }

    private static void usePartitionTools(Cluster cluster) throws IOException {
        Admin admin = cluster.admin();
        get(admin.createTopics(List.of(new NewTopic("moved", Map.of(0, List.of(101, 102)))))
                .all());
        cluster.brokers()
                .forEach(broker -> Await.that("the topic is known")
                        .until(() -> Admins.topicsOf(broker).contains("moved")));
        Path plan = Files.writeString(cluster.directory().resolve("plan.json"), """
                {"version": 1, "partitions": [{"topic": "moved", "partition": 0, "replicas": [103, 101]}]}""");
        String[] reassignment = {
            "--bootstrap-server", cluster.bootstrapServers(), "--reassignment-json-file", plan.toString(), "--execute"
        };
        assertThat(KafkaTools.run("reassign-partitions", reassignment).successfulOutput())
                .contains("Successfully started");
        reassignment[reassignment.length - 1] = "--verify";
        Await.that("the reassignment is complete")
                .until(() -> KafkaTools.run("reassign-partitions", reassignment)
                        .out()
                        .contains("moved-0 is completed"));

        kafka(cluster, "leader-election --election-type preferred --topic moved --partition 0");
        awaitOutput(cluster, "topics --describe --topic moved", "Leader: 103");
    }

    private static void refuseAQuorateBroker(Cluster cluster) {
        ClusterNode intruder = cluster.add(Role.BROKER, Kind.QUORATE).start();
        assertThat(intruder.awaitExit()).isNotZero();
        assertThat(intruder.log()).contains("process.roles=observer");
    }
}
