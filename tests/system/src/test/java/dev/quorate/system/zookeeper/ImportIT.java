package dev.quorate.system.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LogPoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The road with one stop: Kafka 3.9.2 on ZooKeeper, an import, and 4.4.0 brokers on the same log directories. */
@Tag("long")
class ImportIT {
    private static final String PASSWORD_KEY = "listener.name.secure.scram-sha-256.sasl.jaas.config";
    private static final String PASSWORD = "org.apache.kafka.common.security.scram.ScramLoginModule required a=\"b\";";

    @Test
    void brokersOfKafka4StartOnTheOldLogsWithEverythingIntact() throws Exception {
        try (Cluster cluster = Cluster.builder()
                        .controllers(3, Kind.QUORATE)
                        .brokers(2, Ensemble.OLD_KAFKA)
                        .eachNode(Belongings::secure)
                        .build();
                var zooKeeper = new Ensemble(cluster)) {
            List<Runnable> toKraft =
                    cluster.brokers().stream().map(zooKeeper::adopt).toList();
            cluster.brokers().forEach(ClusterNode::start);
            Admin admin = cluster.admin();
            Await.that("both brokers serve")
                    .until(() -> admin.describeCluster().nodes().get().size() == 2);
            var belongings = new Belongings(cluster);
            belongings.create();
            leaveUnfinishedBusiness(cluster, zooKeeper, belongings);

            Path brokerFile = cluster.node(101).settingsFile();
            importEverywhere(cluster, zooKeeper, brokerFile);
            for (ClusterNode broker : cluster.brokers()) {
                assertThat(zooKeeper
                                .quorate("label-logs", "--broker-config", broker.settingsFile())
                                .successfulOutput())
                        .contains("Labelled 1 logs");
            }
            toKraft.forEach(Runnable::run);
            cluster.brokers()
                    .forEach(broker ->
                            broker.switchTo(Kind.KAFKA).set("authorizer.class.name", Belongings.STANDARD_AUTHORIZER));
            cluster.start().awaitReady();

            Await.that("the pending move ends")
                    .until(() -> admin.listPartitionReassignments()
                            .reassignments()
                            .get()
                            .isEmpty());
            zooKeeper
                    .quorate(
                            "verify",
                            "--broker-config",
                            brokerFile,
                            "--bootstrap-controller",
                            cluster.bootstrapControllers())
                    .successfulOutput();
            assertThat(admin.describeTopics(List.of("moving"))
                            .allTopicNames()
                            .get()
                            .get("moving")
                            .partitions()
                            .get(0)
                            .replicas())
                    .extracting(node -> node.id())
                    .containsExactly(102);
            assertThat(admin.listTopics().names().get())
                    .containsExactlyInAnyOrder(Belongings.TOPIC, "moving", "nameless");
            belongings.requireMessages("moving", 1);
            belongings.requireMessages("nameless", 1);
            belongings.requireIntact();
        }
    }

    /** Stops the cluster with a deletion and a move pending, a topic without an id, and an encrypted password. */
    private static void leaveUnfinishedBusiness(Cluster cluster, Ensemble zooKeeper, Belongings belongings)
            throws Exception {
        Admin admin = cluster.admin();
        admin.createTopics(List.of(
                        new NewTopic("doomed", 1, (short) 2),
                        new NewTopic("nameless", 1, (short) 2),
                        new NewTopic("moving", Map.of(0, List.of(101)))))
                .all()
                .get();
        belongings.fill("moving");
        belongings.fill("nameless");
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.BROKER, "101"), Belongings.set(PASSWORD_KEY, PASSWORD)))
                .all()
                .get();

        ClusterNode controller = cluster.node(1);
        Result early = zooKeeper.quorate("import", "-c", controller.settingsFile());
        assertThat(early.exitCode()).isEqualTo(1);
        assertThat(early.out()).contains("[101, 102] are registered", PASSWORD_KEY + " is encrypted");
        assertThat(controller.dataDirectory()).doesNotExist();
        assertThat(zooKeeper
                        .quorate(
                                "import",
                                "--dry-run",
                                "--broker-config",
                                cluster.node(101).settingsFile())
                        .successfulOutput())
                .contains("topics: 5")
                .doesNotContain("means nothing");

        cluster.node(102).stop();
        zooKeeper.write("/admin/delete_topics/doomed", "");
        cluster.node(101).stop();
        assertThat(zooKeeper.children("/brokers/topics")).contains("doomed");
        zooKeeper.write(
                "/admin/reassign_partitions",
                "{\"version\":1,\"partitions\":[{\"topic\":\"moving\",\"partition\":0,\"replicas\":[102]}]}");
        // As a cluster leaves it whose inter.broker.protocol.version is below 2.8.
        zooKeeper.write(
                "/brokers/topics/nameless",
                zooKeeper.read("/brokers/topics/nameless").replaceFirst("\"topic_id\":\"[^\"]*\",", ""));
        for (ClusterNode broker : cluster.brokers()) {
            Files.delete(broker.dataDirectory().resolve("nameless-0/partition.metadata"));
        }
    }

    private static void importEverywhere(Cluster cluster, Ensemble zooKeeper, Path brokerFile) {
        for (ClusterNode controller : cluster.controllers()) {
            zooKeeper
                    .quorate(
                            "import",
                            "-c",
                            controller.settingsFile(),
                            "--broker-config",
                            brokerFile,
                            "--assign-topic-ids")
                    .successfulOutput();
            zooKeeper
                    .quorate("verify", "-c", controller.settingsFile(), "--broker-config", brokerFile)
                    .successfulOutput();
        }
        try (var directory = DirectorySource.open(cluster.node(1).dataDirectory())) {
            assertThat(directory
                            .stateAt(LogPoint.END, Terminal.system())
                            .image()
                            .configs()
                            .get(ConfigRecord.BROKER, "101", PASSWORD_KEY))
                    .isEqualTo(PASSWORD);
        }
    }

    @Test
    void controllersThatImportedDifferentStatesRefuseEachOther() throws Exception {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).build();
                var zooKeeper = new Ensemble(cluster)) {
            zooKeeper.write("/latest_producer_id_block", "{\"version\":1,\"block_end\":\"999\"}");
            zooKeeper.quorate("import", "-c", cluster.node(1).settingsFile()).successfulOutput();
            zooKeeper.write("/latest_producer_id_block", "{\"version\":1,\"block_end\":\"1999\"}");
            zooKeeper.quorate("import", "-c", cluster.node(2).settingsFile()).successfulOutput();
            zooKeeper.quorate("import", "-c", cluster.node(3).settingsFile()).successfulOutput();

            cluster.start();

            cluster.node(1).awaitLog("another history");
            cluster.node(1).awaitLog("stops serving");
        }
    }
}
