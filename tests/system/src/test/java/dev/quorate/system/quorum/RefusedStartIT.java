package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A node that cannot start says why in one line, exits with 1, and changes nothing. */
class RefusedStartIT {
    private final Cluster cluster =
            Cluster.builder().controllers(1, Kind.QUORATE).build();
    private final ClusterNode node = cluster.node(1);

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void anUnformattedDirectory() {
        assertThat(refusal()).contains(node.dataDirectory().toString(), "storage format");
        assertThat(node.dataDirectory()).doesNotExist();
    }

    @Test
    void anotherNodesDirectory() throws IOException {
        cluster.format();
        Map<Path, Long> before = fileSizes();
        node.set("node.id", 77).set("controller.quorum.voters", "77@" + node.address());

        assertThat(refusal())
                .contains(node.dataDirectory().toString(), "77", "node.id")
                .containsPattern("\\b1\\b");
        assertThat(fileSizes()).isEqualTo(before);
    }

    @Test
    void directoriesOfTwoClusters() {
        Path second = cluster.directory().resolve("second");
        combineRoles();
        node.format("one-cluster", List.of()).successfulOutput();
        node.set("log.dirs", second).format("another-cluster", List.of()).successfulOutput();
        node.set("metadata.log.dir", node.dataDirectory());

        assertThat(refusal()).contains(second.toString(), "one-cluster", "another-cluster");
    }

    @Test
    void aDirectoryThatHoldsMessages() throws IOException {
        combineRoles();
        cluster.format();
        Path partition = Files.createDirectory(node.dataDirectory().resolve("orders-0"));
        Files.writeString(partition.resolve("00000000000000000000.log"), "messages");
        Map<Path, Long> before = fileSizes();

        assertThat(refusal()).contains("no messages", "process.roles");
        assertThat(fileSizes()).isEqualTo(before);
    }

    @Test
    void aMisspeltKey() {
        node.unset("log.dirs").set("metadata.log.dirs", node.dataDirectory());

        assertThat(refusal()).contains("metadata.log.dirs").containsPattern("metadata\\.log\\.dir\\b");
    }

    @Test
    void aTakenPort() throws IOException {
        cluster.format();
        try (ServerSocket squatter = new ServerSocket(node.port(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(refusal()).contains(":" + squatter.getLocalPort(), "listeners");
        }
    }

    @Test
    void aDirectoryInUse() {
        cluster.format().start().awaitReady();

        assertThat(refusal("--override", "listeners=CONTROLLER://127.0.0.1:" + Ports.next()))
                .contains(node.dataDirectory().toString());
        assertThat(node.isRunning()).isTrue();
    }

    private void combineRoles() {
        node.set("process.roles", "broker,controller")
                .set("listeners", "CONTROLLER://" + node.address() + ",PLAINTEXT://127.0.0.1:" + Ports.next());
    }

    /** The one line that is not part of the log. */
    private String refusal(String... more) {
        String[] arguments = Stream.concat(Stream.of(node.settingsFile().toString()), Stream.of(more))
                .toArray(String[]::new);
        Result result = Kind.QUORATE.run("server", arguments);
        assertThat(result.exitCode()).as(result.err()).isEqualTo(1);
        List<String> lines = result.err()
                .lines()
                .filter(line -> !line.matches("\\S+ INFO .*"))
                .toList();
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }

    private Map<Path, Long> fileSizes() throws IOException {
        Map<Path, Long> sizes = new TreeMap<>();
        try (Stream<Path> files = Files.walk(node.dataDirectory())) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> sizes.put(file, file.toFile().length()));
        }
        return sizes;
    }
}
