package dev.quorate.tools.admin.broker;

import static dev.quorate.tools.local.LocalNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.local.Alerts;
import dev.quorate.tools.local.LocalNode;
import dev.quorate.tools.local.LocalNodes;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One controller, and the brokers 101 to 103. */
class BrokerPartitionsTest {
    private static final String CAN_STOP = "metadata-quorum health --can-stop ";

    private LocalNodes cluster;
    private List<LocalNode> brokers;

    @BeforeEach
    void prepare(@TempDir Path home) {
        cluster = new LocalNodes(home, 1);
        cluster.voter(1).set("broker.session.timeout.ms", 600_000);
        brokers = IntStream.rangeClosed(101, 103)
                .mapToObj(id -> cluster.add(id, "broker").set("broker.heartbeat.interval.ms", 100))
                .toList();
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aBrokerMayStopOnlyIfEveryPartitionKeepsALeaderAndItsMinimum() {
        start();
        create("alone", "101", "");
        create("strict", "101:102", " --config min.insync.replicas=2");
        create("roomy", "101:102:103", " --config min.insync.replicas=2");
        create("capped", "103:102", "");

        for (String bootstrap : List.of(
                "--bootstrap-controller=" + cluster.addresses(),
                "--bootstrap-server=" + brokers.get(0).address())) {
            eventually(() -> assertRefused(
                    LocalNodes.runAt(bootstrap, CAN_STOP + 101),
                    "Do not stop node 101: 1 partition (alone-0) would go offline; 1 partition (strict-0) would be"
                            + " below min.insync.replicas."));
            assertThat(LocalNodes.runAt(bootstrap, CAN_STOP + "103 --wait 60").out())
                    .contains("Node 103 can be stopped.");
            eventually(() -> assertRefused(
                    LocalNodes.runAt(bootstrap, CAN_STOP + 104), "Node 104 is not a voter, a registered broker"));
            assertRefused(
                    LocalNodes.runAt(bootstrap, "cluster unregister --id 101"),
                    "WARNING: it holds the only replica of 1 partition (alone-0).");
            assertThat(LocalNodes.runAt(bootstrap, "cluster unregister --id 103")
                            .err())
                    .doesNotContain("WARNING", "Not checked");
        }
    }

    @Tag("long")
    @Test
    void aBrokerThatHasDiedAndIsStillInTheIsrIsNotCountedOn() {
        start();
        create("pair", "101:102", "");
        cluster.succeed(CAN_STOP + "101 --wait 60");

        brokers.get(1).kill();

        eventually(() -> assertRefused(cluster.run(CAN_STOP + 101), "(pair-0) would go offline"));
        cluster.succeed(CAN_STOP + "102 --wait 60");
    }

    @Tag("long")
    @Test
    void aMinimumThatOnlyTheBrokersKnowIsNotGuessed() {
        brokers.forEach(broker -> broker.set("min.insync.replicas", 2));
        start();
        cluster.succeed("features disable --feature eligible.leader.replicas.version --yes");
        cluster.succeed("configs --alter --entity-type brokers --entity-default --delete-config min.insync.replicas");
        create("pair", "101:102", "");

        eventually(
                () -> assertRefused(cluster.run(CAN_STOP + 101), "could not be checked: ask with --bootstrap-server"));
        eventually(() -> assertRefused(
                LocalNodes.runAt("--bootstrap-server=" + brokers.get(0).address(), CAN_STOP + 101),
                "(pair-0) would be below min.insync.replicas"));
    }

    @Tag("long")
    @Test
    void lostBrokersAndRiskyElectionsRaiseTheirAlerts() {
        LocalNode controller = cluster.voter(1).set("broker.session.timeout.ms", 4_000);
        start();
        create("risky", "101:102", " --config unclean.leader.election.enable=true");
        create("strict", "101:103", " --config min.insync.replicas=2");
        assertThat(Alerts.pendingOn(controller)).isEmpty();

        brokers.get(1).kill();
        brokers.get(2).faults.lose((port, api) -> true);
        eventually(() -> assertThat(controller.metric("quorate_partitions_under_replicated"))
                .isEqualTo(2));
        assertThat(Alerts.pendingOn(controller))
                .containsExactlyInAnyOrder(
                        "QuoratePartitionsUnderMinIsr", "QuoratePartitionsUnderReplicated", "QuorateFencedBrokers");
        assertThat(cluster.run("cluster unregister --id 101").err())
                .contains("only in-sync replica of 1 partition (risky-0)");

        brokers.get(0).kill();
        eventually(() -> assertThat(Alerts.pendingOn(controller)).contains("QuorateOfflinePartitions"));
        brokers.get(1).start();
        brokers.get(2).faults.lose((port, api) -> false);

        eventually(() -> assertThat(Alerts.pendingOn(controller))
                .contains("QuorateUncleanElection", "QuorateEligibleReplicaElection"));
        assertThat(controller.metric("kafka_controller_controllerstats_uncleanleaderelections_total"))
                .isEqualTo(1);
    }

    private void start() {
        cluster.startStatic();
        brokers.forEach(broker -> broker.format().start());
        eventually(() -> assertThat(cluster.voter(1).metric("kafka_controller_kafkacontroller_activebrokercount"))
                .isEqualTo(brokers.size()));
    }

    private void create(String topic, String replicas, String more) {
        cluster.succeed("topics --create --topic " + topic + " --replica-assignment " + replicas + more);
    }

    private static void assertRefused(Invocation run, String reason) {
        assertThat(run.out() + run.err()).contains(reason);
        assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    }
}
