package dev.quorate.system.broker;

import static dev.quorate.system.broker.Admins.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.KafkaTools;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** Quorate's brokers and observers through restarts, failovers and outages. */
class BrokerLifeIT {
    private static final String SNAPSHOT_FETCHED = "installed the leader's snapshot";

    @Test
    void aRestartFetchesOnlyTheTailAndANewNodeASnapshot() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(2, Kind.QUORATE)
                .set(Role.CONTROLLER, "metadata.log.max.record.bytes.between.snapshots", 4_096)
                // A restart that had to wait for its old session to end would never be ready.
                .set(Role.CONTROLLER, "broker.session.timeout.ms", 3_600_000)
                .start()) {
            ClusterNode broker = cluster.node(101);
            cluster.client().createTopic("before", 200, 2);
            Await.that("the controller has a snapshot").until(() -> hasSnapshot(cluster.node(1)));
            Await.that("the broker has the topic")
                    .until(() -> Admins.topicsOf(broker).contains("before"));

            assertThat(broker.stop()).isZero();
            Admin admin = cluster.admin();
            Await.that("the other broker leads everything")
                    .until(() -> Admins.partitions(admin, "before").stream()
                            .allMatch(each -> each.leader().id() == 102));
            cluster.client().createTopic("meanwhile", 1, 1);
            broker.start();
            ClusterNode newcomer = cluster.add(Role.BROKER, Kind.QUORATE).start();
            cluster.awaitReady();

            assertThat(Admins.topicsOf(broker)).containsExactlyInAnyOrder("before", "meanwhile");
            assertThat(Admins.topicsOf(newcomer)).containsExactlyInAnyOrder("before", "meanwhile");
            assertThat(broker.log()).doesNotContain(SNAPSHOT_FETCHED);
            assertThat(newcomer.log()).contains(SNAPSHOT_FETCHED);
            Admins.awaitFullIsrs(admin);
        }
    }

    @Test
    void forwardsThroughAFailoverAndServesItsCacheWithTheQuorumDown() {
        try (Cluster cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .observers(1)
                .set(Role.OBSERVER, "request.timeout.ms", 5_000)
                .start()) {
            ClusterNode broker = cluster.node(101);
            ClusterNode observer = cluster.node(201);
            cluster.awaitLeader().kill();
            Admins.assertReadsItsWrites(broker, 20);
            Admins.assertReadsItsWrites(observer, 20);
            Await.that("the broker has both topics")
                    .until(() -> Admins.topicsOf(broker).size() == 2);

            cluster.controllers().forEach(ClusterNode::kill);
            try (Wire wire = observer.connect()) {
                var refused = wire.call(Requests.createTopics(List.of("late"), 1, 1), CreateTopicsResponseData.class);
                assertThat(refused.topics().find("late").errorCode()).isEqualTo(Errors.REQUEST_TIMED_OUT.code());
            }

            assertThat(Admins.topicsOf(observer)).hasSize(2);
            Admin admin = cluster.admin();
            assertThat(get(admin.listTopics().names())).hasSize(2);
            assertThat(Admins.ids(get(admin.describeCluster().nodes()))).containsExactly(101);

            cluster.start();
            get(admin.createTopics(List.of(new NewTopic("after", 1, (short) 1))).all());
        }
    }

    @Test
    void aCrashedBrokerIsReadyOnlyOnceItHasRegisteredAgain() {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .brokers(1, Kind.QUORATE)
                .set("broker.heartbeat.interval.ms", 200)
                .set("broker.session.timeout.ms", 3_000)
                .start()) {
            cluster.node(101).kill();

            cluster.start().awaitReady();

            assertThat(cluster.node(1).log().lines().filter(line -> line.contains("Registering broker 101")))
                    .hasSize(2);
        }
    }

    @Test
    void oneProcessCanBeBothButNotOnAKafkaBrokersData() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build()) {
            ClusterNode both = cluster.node(1);
            String clients = both.host() + ":" + Ports.next();
            both.set("process.roles", "broker,controller")
                    .set("listeners", both.settings().get("listeners") + ",PLAINTEXT://" + clients);
            cluster.format().start().awaitReady();
            both.awaitLog("Broker 1 is live");
            KafkaTools.run("topics", "--bootstrap-server", clients, "--create", "--topic", "t")
                    .successfulOutput();
            assertThat(KafkaTools.run("topics", "--bootstrap-server", clients, "--describe")
                            .successfulOutput())
                    .contains("Topic: t", "Leader: 1");
            assertThat(both.stop()).isZero();

            Path partition = Files.createDirectory(both.dataDirectory().resolve("orders-0"));
            Files.writeString(partition.resolve("00000000000000000000.log"), "messages");

            assertThat(both.start().awaitExit()).isNotZero();
            assertThat(both.log()).contains("orders-0", "stores no messages").doesNotContain("\tat ");
        }
    }

    private static boolean hasSnapshot(ClusterNode node) throws IOException {
        try (Stream<Path> files = Files.list(node.metadataDirectory())) {
            return files.map(file -> file.getFileName().toString())
                    .anyMatch(name -> name.endsWith(".checkpoint") && !name.startsWith("0".repeat(20)));
        }
    }
}
