package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.tools.cli.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's shell commands run as they are written. Only the ports are changed. */
@Tag("long")
class RunbooksIT {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```");
    private static final Pattern ADDRESS = Pattern.compile("127\\.0\\.0\\.1:\\d+");
    private static final String PREAMBLE = "set -ex; trap 'kill -9 $(jobs -p) 2>/dev/null || true' EXIT\n";

    @TempDir
    private Path directory;

    @Test
    void quorumChanges() throws IOException {
        assertThat(run("quorum-changes.md", Map.of()))
                .contains("Added controller 2", "Added controller 3", "Controller 2 now leads", "is a voter again")
                .contains("Removed KRaft controller 2", "Unregistered KRaft controller 2")
                .containsPattern("CurrentVoters: +\\[\\{\"id\": 1, \"directoryId\": [^{]*\nCurrentObservers: +\\[]\n$");
    }

    @Test
    void swap() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.KAFKA).start()) {
            new QuorumTool(cluster).awaitHealthy();
            ClusterNode node = cluster.awaitLeader();
            installKafkaServerStart();

            String output = run(
                    "swap.md",
                    Map.of(
                            "KAFKA_HOME",
                            directory.toString(),
                            "FILE",
                            node.settingsFile().toString(),
                            "ID",
                            String.valueOf(node.id()),
                            "PID",
                            String.valueOf(node.process().pid()),
                            "CONTROLLERS",
                            cluster.bootstrapControllers()));

            assertThat(output.lines().filter("The quorum is healthy."::equals)).hasSize(4);
        }
    }

    /** Maven resolves Kafka's jars, but not its scripts. */
    private void installKafkaServerStart() throws IOException {
        ProcessBuilder kafka = Kind.KAFKA.command(Kind.KAFKA.cheapJvmOptions(), "server", List.of());
        String script = "#!/bin/sh\nCLASSPATH=%s exec %s \"$@\"\n"
                .formatted(
                        Text.shellWord(kafka.environment().get("CLASSPATH")),
                        kafka.command().stream().map(Text::shellWord).collect(Collectors.joining(" ")));
        assertThat(Files.writeString(
                                Files.createDirectory(directory.resolve("bin")).resolve("kafka-server-start.sh"),
                                script)
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }

    private String run(String page, Map<String, String> variables) throws IOException {
        String commands = SHELL_BLOCK
                .matcher(Files.readString(Checkout.home().resolve("docs/how-to").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Map<String, String> moved = new HashMap<>();
        String script = ADDRESS.matcher(commands)
                .replaceAll(address -> moved.computeIfAbsent(address.group(), old -> "127.0.0.1:" + Ports.next()));
        ProcessBuilder shell = new ProcessBuilder("bash", "-c", PREAMBLE + script).directory(directory.toFile());
        shell.environment().putAll(variables);
        shell.environment().put("QUORATE_CLASS_ARCHIVE", "manual");
        shell.environment()
                .merge("PATH", Checkout.launcher().getParent().toString(), (path, ours) -> ours + ":" + path);
        return Processes.run(shell).successfulOutput();
    }
}
