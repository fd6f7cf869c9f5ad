package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the tarball holds besides the launcher, which {@link DemoIT} runs. */
class DistributionIT {
    private static final Pattern VARIABLE = Pattern.compile("(?m)^ +([A-Z_]+): (.+)$");
    private static final Pattern SERVICE = Pattern.compile("(?m)^  controller-\\d:$");

    private static Path home;

    @TempDir
    private Path scratch;

    private final List<Process> nodes = new ArrayList<>();

    @BeforeAll
    static void unpack(@TempDir Path directory) throws IOException {
        home = Tarball.unpackReadOnly(directory.resolve("with space"));
    }

    @AfterEach
    void stop() {
        nodes.forEach(node -> node.destroyForcibly().onExit().join());
    }

    @Test
    void everyLibraryHasItsLicenceListed() throws IOException {
        List<String> listed = Pattern.compile("(?m)^\\| `(.+?)`")
                .matcher(Files.readString(home.resolve("licenses/THIRD-PARTY.md")))
                .results()
                .map(row -> row.group(1))
                .toList();
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            assertThat(jars.map(jar -> jar.getFileName().toString()).filter(jar -> !jar.startsWith("quorate-")))
                    .isNotEmpty()
                    .allMatch(jar -> listed.stream().anyMatch(jar::startsWith), "is in licenses/THIRD-PARTY.md");
        }
        assertThat(home.resolve("licenses/kafka-clients/NOTICE")).isNotEmptyFile();
    }

    @Test
    void kafkasScriptNamesRunANode() {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build()) {
            ClusterNode node = cluster.node(1);
            String file = node.settingsFile().toString();
            Map<String, String> options =
                    Map.of("KAFKA_HEAP_OPTS", "-Xmx128m", "KAFKA_OPTS", "-XX:+PrintCommandLineFlags");

            Result format =
                    Processes.run(command(options, "bin/kafka-storage.sh", "format", "-t", "aliases", "-c", file));
            assertThat(format.successfulOutput()).contains("MaxHeapSize=" + (128 << 20));

            Process server = start(command(
                    options, "bin/kafka-server-start.sh", file, "--override", "metadata.max.idle.interval.ms=0"));
            ProcessBuilder health = command(
                    Map.of(),
                    "bin/kafka-metadata-quorum.sh",
                    "--bootstrap-controller",
                    node.address(),
                    "health",
                    "--wait",
                    "60");
            assertThat(Processes.run(health).successfulOutput()).contains("healthy");
            server.destroy();
            assertThat(server.onExit().join().exitValue()).isZero();
        }
    }

    @Test
    void theEntryPointFormsAQuorumFromTheComposeFile() throws IOException {
        Path hosts = Files.writeString(scratch.resolve("hosts"), "127.0.0.1 controller-1 controller-2 controller-3\n");
        String compose = Files.readString(home.resolve("distribution/docker/compose.yaml"));
        List<String> addresses = new ArrayList<>();
        for (int id = 1; id <= 3; id++) {
            addresses.add("controller-" + id + ":" + Ports.next());
            compose = compose.replace("controller-" + id + ":9093", addresses.get(id - 1));
        }
        String[] sections = SERVICE.split(compose, -1);
        Map<String, String> tool = Map.of("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djdk.net.hosts.file=" + hosts);
        List<ProcessBuilder> containers = new ArrayList<>();
        for (int id = 1; id <= 3; id++) {
            Map<String, String> variables = new HashMap<>(tool);
            VARIABLE.matcher(sections[0] + sections[id])
                    .results()
                    .forEach(line -> variables.put(line.group(1), line.group(2)));
            variables.put(
                    "QUORATE_METADATA_LOG_DIR", scratch.resolve("volume-" + id).toString());
            containers.add(command(variables, "distribution/docker/entrypoint.sh"));
        }
        ProcessBuilder health = command(
                tool,
                "distribution/docker/entrypoint.sh",
                "metadata-quorum",
                "--bootstrap-controller",
                addresses.get(0),
                "health",
                "--wait",
                "60");

        containers.forEach(this::start);
        assertThat(Processes.run(health).successfulOutput()).contains("can take 1 more failure");

        // The second start finds its volume formatted.
        nodes.get(0).destroy();
        assertThat(nodes.get(0).onExit().join().exitValue()).isZero();
        start(containers.get(0));
        assertThat(Processes.run(health).successfulOutput()).contains("can take 1 more failure");
    }

    private Process start(ProcessBuilder command) {
        Process node = Processes.start(command.redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(scratch.resolve("log").toFile())));
        nodes.add(node);
        return node;
    }

    private static ProcessBuilder command(Map<String, String> variables, String script, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(home.resolve(script).toString());
        command.command().addAll(List.of(arguments));
        command.environment().putAll(variables);
        command.environment().put("QUORATE_CLASS_ARCHIVE", "off");
        return command;
    }
}
