package dev.quorate.tools.quorum;

import static dev.quorate.tools.local.LocalNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.local.Alerts;
import dev.quorate.tools.local.LocalNode;
import dev.quorate.tools.local.LocalNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, the readiness check and the alerts, on three real controllers. */
class HealthCommandTest {
    private static final String HEALTH = "metadata-quorum health";

    private LocalNodes cluster;

    @BeforeEach
    void prepare(@TempDir Path home) {
        cluster = new LocalNodes(home, 3);
        // A busy machine must not move the leadership.
        setEverywhere("controller.quorum.fetch.timeout.ms", 15_000);
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void aQuorumThatWritesNothingByItselfIsTestedWithAWrite() {
        setEverywhere("metadata.max.idle.interval.ms", 0);
        cluster.startStatic();
        double before = cluster.voter(1).metric("kafka_server_raft_metrics_log_end_offset");

        assertThat(cluster.succeed(HEALTH + " --wait 60 --json"))
                .contains("\"verdict\":\"healthy\"", "\"runs\":\"quorate\"", "\"findings\":[]")
                .doesNotContain("\"runs\":\"unknown\"");
        assertThat(cluster.voter(1).metric("kafka_server_raft_metrics_log_end_offset"))
                .isGreaterThan(before);
        assertThat(Alerts.pendingOn(cluster.voter(1))).isEmpty();
    }

    @Test
    void followersThatCannotReachEachOtherAndSettingsThatDifferAreNamed() {
        cluster.voter(3).set("num.partitions", 6);
        cluster.startStatic().lead(1);
        cluster.voter(2).faults.lose((port, api) -> port == cluster.voter(3).port());

        eventually(() -> {
            Invocation health = cluster.run(HEALTH);
            assertThat(health.out())
                    .contains("Fault: Controller 2 cannot reach controller 3", "can take no more failures")
                    .contains("Warning: num.partitions differs", "6 on controller 3");
            assertThat(health.exitCode()).isEqualTo(ExitCode.DEGRADED);
        });
        eventually(() -> assertRefused(1, "cannot reach one another"));
        cluster.succeed(HEALTH + " --can-stop 2 --wait 60");
    }

    @Tag("long")
    @Test
    void fullDisksAreNeverHealthy() {
        cluster.startStatic().lead(1);

        cluster.voter(3).faults.fillDisk(true);
        eventually(() -> assertRefused(2, "Controller 3 has a full disk"));

        cluster.voters().forEach(node -> node.faults.fillDisk(true));
        eventually(() -> assertThat(Alerts.pendingOn(cluster.voter(1))).contains("QuorateDiskFull"));
        Invocation health = cluster.run(HEALTH);
        assertThat(health.exitCode()).isEqualTo(ExitCode.FAILED);
        assertThat(health.out()).contains("Controller 1 has a full disk");
        assertThat(cluster.run(HEALTH + " --can-stop 3").exitCode()).isEqualTo(ExitCode.FAILED);
        cluster.voters()
                .forEach(node -> eventually(() -> {
                    assertThat(node.get("/health/ready").statusCode()).isEqualTo(503);
                    assertThat(Alerts.pendingOn(node)).contains("QuorateCommitsStalled");
                }));

        cluster.voters().forEach(node -> node.faults.fillDisk(false));
        assertRecovers();
    }

    @Tag("long")
    @Test
    void aStuckStateLoopIsNeverHealthy() {
        LocalNode leader = cluster.startStatic().lead(1);

        leader.stick();
        Invocation health = cluster.run(HEALTH);
        assertThat(health.exitCode()).isEqualTo(ExitCode.FAILED);
        assertThat(health.out()).contains("The quorum is stalled");
        assertRefused(2, "Controller 1 has been stuck");
        assertThat(Alerts.pendingOn(leader)).contains("QuorateNodeStuck", "QuorateCommitsStalled");
        assertThat(leader.get("/health/ready").body()).contains("stuck");
        assertThat(cluster.voter(2).get("/health/ready").body()).contains("nothing commit");
        assertThat(leader.get("/health/live").statusCode()).isEqualTo(200);

        leader.unstick();
        cluster.voter(3).stick();
        eventually(() -> assertRefused(1, "voter 3 is unfit"));

        cluster.voter(3).unstick();
        assertRecovers();
    }

    @Tag("long")
    @Test
    void aVoterListThatDiffersIsNamed() {
        cluster.startStatic().lead(1);
        LocalNode odd = cluster.voter(3);

        odd.kill();
        odd.set("controller.quorum.voters", "1@" + cluster.voter(1).address() + ",3@" + odd.address())
                .start();

        eventually(() -> {
            Invocation health = cluster.run(HEALTH);
            assertThat(health.out()).contains("controller.quorum.voters differs", "[1, 3] on controller 3");
            assertThat(health.out()).contains("Controller 3 is in an unfinished change of the voter list");
            assertThat(health.exitCode()).isEqualTo(ExitCode.DEGRADED);
            assertThat(odd.get("/health/ready").body()).startsWith("ready").contains("unfinished change");
            assertThat(Alerts.pendingOn(odd)).containsExactly("QuorateVoterListChanging");
        });
    }

    @Test
    void aBlankNodeSaysForWhomItWaits() {
        LocalNode first = cluster.listVoters().voter(1).format().start();
        String absent = cluster.voter(2).address();

        eventually(() -> {
            assertThat(first.get("/health/ready").statusCode()).isEqualTo(503);
            assertThat(first.get("/health/ready").body()).contains("waits for its peers", absent);
        });
        assertThat(Alerts.pendingOn(first)).contains("QuorateAwaitingPeers");
        assertThat(cluster.run(HEALTH).out()).contains("There is no leader", "Controller 1 waits for its peers");
    }

    @Tag("long")
    @Test
    void aVoterWithAnotherHistorySaysSo(@TempDir Path elsewhere) {
        cluster.startStatic().lead(1);
        try (var rival = new LocalNodes(elsewhere, 3)) {
            rival.startStatic().voters().forEach(LocalNode::kill);
        }
        LocalNode odd = cluster.voter(3);

        odd.kill();
        odd.set("log.dirs", elsewhere.resolve("data3")).start();

        eventually(() -> {
            Invocation health = cluster.run(HEALTH);
            assertThat(health.out()).contains("rival histories", "Controller 3 has met a rival history");
            assertThat(health.exitCode()).isEqualTo(ExitCode.FAILED);
            assertThat(odd.get("/health/ready").statusCode()).isEqualTo(503);
            assertThat(odd.get("/health/ready").body()).contains("rival history");
            assertThat(Alerts.pendingOn(odd)).contains("QuorateRivalHistory");
        });
    }

    @Tag("long")
    @Test
    void aRivalQuorumAmongTheAddressesIsNamed(@TempDir Path elsewhere) {
        cluster.startStatic();
        try (LocalNodes rival = new LocalNodes(elsewhere, 1).startStatic()) {
            eventually(() -> {
                Invocation health = LocalNodes.runAt(
                        "--bootstrap-controller=" + cluster.addresses() + "," + rival.addresses(), HEALTH);
                assertThat(health.out()).contains("rival histories", "1 at " + rival.addresses());
                assertThat(health.exitCode()).isEqualTo(ExitCode.DEGRADED);
            });
        }
    }

    @Tag("long")
    @Test
    void votersThatHaveAllMovedAreSentToTheRunbook() {
        cluster.startDynamic();
        cluster.voters().forEach(LocalNode::kill);
        cluster.voters().forEach(LocalNode::move);
        setEverywhere("controller.quorum.bootstrap.servers", cluster.addresses());
        cluster.voters().forEach(LocalNode::start);

        Invocation health =
                LocalNodes.runAt("--bootstrap-controller=" + cluster.voter(1).address(), HEALTH);

        assertThat(health.exitCode()).isEqualTo(ExitCode.FAILED);
        assertThat(health.out())
                .contains("\"Move the voters\" in docs/how-to/recovery.md")
                .doesNotContain("Start the ones");
    }

    @Tag("long")
    @Test
    void settingsAreShownOnlyToThoseWhoMaySeeThemAndSecretsNever(@TempDir Path files) throws IOException {
        setEverywhere("authorizer.class.name", AuthorizerSettings.STANDARD);
        setEverywhere("super.users", "User:node");
        setEverywhere("listener.security.protocol.map", "CONTROLLER:SASL_PLAINTEXT");
        setEverywhere("sasl.enabled.mechanisms", "PLAIN");
        setEverywhere("sasl.mechanism.controller.protocol", "PLAIN");
        setEverywhere("listener.name.controller.plain.sasl.jaas.config", login("node") + " user_node=p user_guest=p;");
        cluster.voter(3).set("delegation.token.secret.key", "hunter2");
        String asNode = commandConfig(files, "node");
        String asGuest = commandConfig(files, "guest");
        cluster.listVoters().voter(1).format().start();
        assertThat(cluster.run(HEALTH + asGuest).out())
                .contains("has not loaded its ACLs")
                .doesNotContain("stock Kafka");
        cluster.voters().subList(1, 3).forEach(node -> node.format().start());

        eventually(() -> assertThat(cluster.run(HEALTH + asNode).out())
                .contains("The quorum is degraded.", "Fault: delegation.token.secret.key differs")
                .doesNotContain("hunter2"));

        cluster.succeed("acls --add --cluster --allow-principal User:guest --operation Describe" + asNode);
        eventually(() -> assertThat(cluster.run(HEALTH + asGuest).out())
                .contains("Not checked: The settings of controllers 1, 2, 3")
                .doesNotContain("differs"));
    }

    private static String login(String user) {
        return PlainLoginModule.class.getName() + " required username=" + user + " password=p";
    }

    private static String commandConfig(Path directory, String user) throws IOException {
        List<String> settings = List.of(
                "security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", "sasl.jaas.config=" + login(user) + ";");
        return " --command-config " + Files.write(directory.resolve(user), settings);
    }

    private void setEverywhere(String key, Object value) {
        cluster.voters().forEach(node -> node.set(key, value));
    }

    private void assertRefused(int toStop, String reason) {
        Invocation run = cluster.run(HEALTH + " --can-stop " + toStop);
        assertThat(run.out()).contains("Do not stop node " + toStop, reason);
        assertThat(run.exitCode()).isEqualTo(ExitCode.FAILED);
    }

    private void assertRecovers() {
        cluster.awaitHealthy();
        cluster.voters()
                .forEach(node -> eventually(() -> {
                    assertThat(node.get("/health/ready").statusCode()).isEqualTo(200);
                    assertThat(Alerts.pendingOn(node)).isEmpty();
                }));
    }
}
