package dev.quorate.tools.source;

import static dev.quorate.tools.local.LocalNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftStatus;
import dev.quorate.tools.Invocation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.local.LocalNode;
import dev.quorate.tools.local.LocalNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveSourceTest {
    private static final String WRITE =
            "configs --alter --entity-type brokers --entity-default --add-config log.retention.ms=987654321";

    @TempDir
    Path home;

    @Tag("long")
    @Test
    void noReaderBelievesALeaderThatWasDeposed() throws IOException {
        try (var cluster = new LocalNodes(home, 3)) {
            LocalNode deposed = cluster.voter(1).set("controller.quorum.fetch.timeout.ms", 600_000);
            cluster.startStatic().lead(1);
            deposed.faults.lose((port, api) -> true);
            List.of(2, 3).forEach(id -> cluster.voter(id).faults.lose((port, api) -> port == deposed.port()));
            String majority = "--bootstrap-controller=" + cluster.voter(2).address() + ","
                    + cluster.voter(3).address();
            eventually(() -> assertThat(cluster.voter(2)
                            .node()
                            .quorum()
                            .status()
                            .leadership()
                            .leaderId())
                    .isIn(2, 3));
            eventually(() ->
                    assertThat(LocalNodes.runAt(majority, WRITE).exitCode()).isZero());
            assertThat(deposed.node().quorum().status().state()).isEqualTo(RaftStatus.State.LEADER);

            String stale = "--bootstrap-controller=" + deposed.address();
            String impatient =
                    " --command-config " + Files.writeString(home.resolve("client"), "default.api.timeout.ms=1");
            Path backup = home.resolve("backup");

            // This leader never learns that it is none, so a reader either finds its successor or fails.
            if (LocalNodes.runAt(stale, "backup --output " + backup + impatient).exitCode() == ExitCode.OK) {
                assertThat(defaultsIn(backup)).contains("987654321");
            } else {
                assertThat(backup).doesNotExist();
            }
            Invocation history = LocalNodes.runAt(stale, "history" + impatient);
            assertThat(history.out() + history.err()).containsAnyOf("987654321", "has served nothing new");

            cluster.voters().forEach(node -> node.faults.lose((port, api) -> false));
            assertThat(LocalNodes.runAt(stale, "backup --overwrite --output " + backup)
                            .err())
                    .isEmpty();
            assertThat(defaultsIn(backup)).contains("987654321");
        }
    }

    @Tag("long")
    @Test
    void aQuorumWhoseLeaderIsStuckCanStillBeBackedUp() {
        try (var cluster = new LocalNodes(home, 3)) {
            cluster.startStatic().succeed(WRITE);
            cluster.voters().forEach(LocalNode::stick);

            assertThat(cluster.succeed("history")).contains("987654321");
        }
    }

    @Test
    void theControllersMayTakeOtherSettingsThanTheBroker() throws IOException {
        String login = "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"a\" password=\"b\"";
        try (LocalNodes cluster = new LocalNodes(home, 1).startStatic()) {
            cluster.succeed(WRITE);
            LocalNode observer = cluster.add(101, "observer")
                    .set("listener.security.protocol.map", "CONTROLLER:PLAINTEXT,CLIENTS:SASL_PLAINTEXT")
                    .set("sasl.enabled.mechanisms", "PLAIN")
                    .set("listener.name.clients.plain.sasl.jaas.config", login + " user_a=\"b\";");
            observer.set("listeners", "CLIENTS://" + observer.address())
                    .format()
                    .start();
            Path forBroker = Files.write(
                    home.resolve("broker.properties"),
                    List.of(
                            "security.protocol=SASL_PLAINTEXT",
                            "sasl.mechanism=PLAIN",
                            "sasl.jaas.config=" + login + ";"));
            Path forControllers = Files.writeString(home.resolve("plain.properties"), "security.protocol=PLAINTEXT");
            String broker = "--bootstrap-server=" + observer.address();
            String history = "history --command-config " + forBroker;

            eventually(() -> assertThat(LocalNodes.runAt(broker, history + " --controller-config " + forControllers)
                            .out())
                    .contains("987654321"));
            assertThat(LocalNodes.runAt(broker, history).err()).contains("--controller-config");
        }
    }

    private static String defaultsIn(Path backup) {
        return Invocation.of("shell", "--backup", backup.toString(), "cat", "/config/brokers/<default>")
                .out();
    }
}
