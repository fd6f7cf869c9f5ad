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
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tarball, unpacked read-only in a path with a space. {@link DemoIT} checks what the demo does there. */
class DistributionIT {
    private static final Pattern LICENCE_ROW = Pattern.compile("(?m)^\\| `(.+?)` \\| .+? \\| (.+?) \\|");
    private static final Pattern SUPPORTED_JAVA = Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)");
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
    void everyLibraryHasItsLicence() throws IOException {
        List<MatchResult> rows = LICENCE_ROW
                .matcher(Files.readString(home.resolve("licenses/THIRD-PARTY.md")))
                .results()
                .toList();
        List<String> jars = namesIn(home.resolve("lib")).stream()
                .filter(name -> name.endsWith(".jar"))
                .toList();
        List<String> texts = namesIn(home.resolve("licenses"));

        assertThat(jars)
                .filteredOn(jar -> !jar.startsWith("quorate-"))
                .isNotEmpty()
                .allMatch(jar -> rows.stream().anyMatch(row -> jar.startsWith(row.group(1))), "has a row");
        assertThat(rows).allSatisfy(row -> assertThat(jars).anyMatch(jar -> jar.startsWith(row.group(1))));
        assertThat(rows)
                .filteredOn(row -> !row.group(2).equals("Apache-2.0"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(texts).anyMatch(text -> text.startsWith(row.group(1))));
        assertThat(home.resolve("LICENSE")).content().contains("Apache License");
        assertThat(home.resolve("licenses/kafka-clients/NOTICE")).isNotEmptyFile();
    }

    @Test
    void whatTheLauncherHandsToTheJvmIsShipped() throws IOException {
        assertThat(namesIn(home.resolve("lib/native")))
                .containsExactlyInAnyOrder(
                        "libnetty_transport_native_epoll_aarch_64.so", "libnetty_transport_native_epoll_x86_64.so");
        assertThat(home.resolve("config/java-security.properties")).content().contains("networkaddress.cache.ttl=0");
    }

    @Test
    void kafkasScriptNamesRunANode() {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).build()) {
            ClusterNode node = cluster.node(1);
            String file = node.settingsFile().toString();
            Map<String, String> options =
                    Map.of("KAFKA_HEAP_OPTS", "-Xmx128m", "KAFKA_OPTS", "-XX:+PrintCommandLineFlags");
            String heap = "MaxHeapSize=" + (128 << 20);

            Result format =
                    Processes.run(command(options, "bin/kafka-storage.sh", "format", "-t", "aliases", "-c", file));
            assertThat(format.successfulOutput()).contains(heap);

            // It answers only if the flag wins over the variables, and they win over the file.
            String address = "127.0.0.1:" + Ports.next();
            ProcessBuilder serverStart = command(options, "bin/kafka-server-start.sh", file, "--override", "node.id=1");
            serverStart.environment().put("QUORATE_NODE_ID", "2");
            serverStart.environment().put("QUORATE_LISTENERS", "CONTROLLER://" + address);
            serverStart.environment().put("QUORATE_ADVERTISED_LISTENERS", "CONTROLLER://" + address);
            serverStart.environment().put("QUORATE_CONTROLLER_QUORUM_VOTERS", "1@" + address);
            Process server = start(serverStart);
            ProcessBuilder health = command(
                    options,
                    "bin/kafka-metadata-quorum.sh",
                    "--bootstrap-controller",
                    address,
                    "health",
                    "--wait",
                    "60");
            assertThat(Processes.run(health).successfulOutput()).contains("healthy", heap);
            server.destroy();
            assertThat(server.onExit().join().exitValue()).isZero();
            assertThat(scratch.resolve("log")).content().contains(heap);
        }
    }

    @Tag("long")
    @ParameterizedTest
    @MethodSource("installedJdks")
    void theDemoRunsWithoutRootOrAWarning(Path jdk) throws IOException {
        Path installation = Tarball.unpackReadOnly(scratch.resolve("with space"));
        Path cache = Files.createDirectory(scratch.resolve("cache"));
        Files.setPosixFilePermissions(scratch, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));
        ProcessBuilder demo =
                new ProcessBuilder(installation.resolve("bin/quorate").toString(), "demo");
        if (System.getProperty("user.name").equals("root")) {
            demo.command().addAll(0, List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        demo.directory(scratch.toFile()).environment().clear();
        demo.environment()
                .putAll(Map.of(
                        "PATH", "/usr/bin:/bin", "JAVA_HOME", jdk.toString(), "XDG_CACHE_HOME", cache.toString()));

        Result result = Processes.run(demo);

        assertThat(result.successfulOutput()).contains("failover: controller").doesNotContainIgnoringCase("warning");
        assertThat(result.err()).isEqualTo("Preparing the class archive; this happens once.\n");
    }

    /** The JDK that runs this test, and those beside it that are new enough. */
    static List<Path> installedJdks() throws IOException {
        List<Path> jdks = new ArrayList<>();
        try (var siblings = Files.newDirectoryStream(
                Path.of(System.getProperty("java.home")).toRealPath().getParent())) {
            for (Path jdk : siblings) {
                Path release = jdk.resolve("release");
                if (!Files.isSymbolicLink(jdk)
                        && Files.exists(release)
                        && SUPPORTED_JAVA.matcher(Files.readString(release)).find()) {
                    jdks.add(jdk);
                }
            }
        }
        return jdks;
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

    private static List<String> namesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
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
