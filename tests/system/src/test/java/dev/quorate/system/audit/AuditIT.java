package dev.quorate.system.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Await;
import dev.quorate.harness.Checkout;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One quorum, which snapshots often and loses its leader while a watcher knows only that node's address. */
class AuditIT {
    @TempDir
    static Path folder;

    private static Cluster cluster;
    private static Audit audit;
    private static ClusterNode lost;
    private static CompletableFuture<Result> watcher;

    @BeforeAll
    static void writeAcrossAFailover() throws IOException {
        cluster = Cluster.builder()
                .controllers(3, Kind.QUORATE)
                .set("metadata.log.max.record.bytes.between.snapshots", 500)
                .start();
        audit = new Audit(cluster);
        cluster.standInBrokers(2);
        cluster.client().createTopic("orders", 2, 2);
        cluster.client().createTopic("counter", 1, 1);
        lost = cluster.awaitLeader();
        watcher = startWatching(audit.lastOffset());
        audit.countUp("counter", 1, 10);
        audit.deleteTopic("orders");
        lost.kill();
        audit.countUp("counter", 11, 30);
        Await.that("a snapshot hides the start of the log from a plain fetch").until(() -> {
            try (var files = Files.list(cluster.awaitLeader().metadataDirectory())) {
                return files.anyMatch(file -> file.getFileName().toString().matches("0*[1-9]\\d*-\\d+\\.checkpoint"));
            }
        });
    }

    /** Returns once it has connected. It ends after 15 changes. */
    private static CompletableFuture<Result> startWatching(long after) throws IOException {
        Path out = folder.resolve("watch.out");
        Path err = folder.resolve("watch.err");
        List<String> arguments = List.of(
                "--bootstrap-controller", lost.address(), "--topic", "counter", "--after", "" + after, "--count", "15");
        Process process = Processes.start(Kind.QUORATE
                .command(Kind.QUORATE.cheapJvmOptions(), "watch", arguments)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile()));
        Await.that("the watcher has connected")
                .until(() -> Files.readString(err).contains("Watching"));
        return process.onExit().thenApply(ended -> {
            try {
                return new Result(ended.exitValue(), Files.readString(out), Files.readString(err));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void findsWhoDeletedATopicAfterAFailover() {
        List<String> history = audit.lines("history", "--topic", "orders");

        assertThat(history)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("User:ANONYMOUS 127.0.0.1 CreateTopics  created topic orders"),
                        line -> assertThat(line)
                                .contains("User:ANONYMOUS 127.0.0.1 DeleteTopics  deleted topic orders"));
        assertThat(Audit.at("--directory", lost.dataDirectory(), "history", "--topic", "orders")
                        .successfulOutput()
                        .lines())
                .isEqualTo(history);
        long deletion = Audit.offsetOf(history.get(1));
        assertThat(audit.lines("shell", "--at", deletion - 1, "ls", "/brokers/topics"))
                .containsExactly("counter", "orders");
        assertThat(audit.lines("diff", deletion - 1, deletion))
                .singleElement()
                .asString()
                .startsWith("deleted topic orders");
    }

    @Test
    void watchResumesWithNoGapOrRepeat() throws Exception {
        List<String> seen = new ArrayList<>(watcher.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .successfulOutput()
                .lines()
                .toList());

        seen.addAll(audit.lines("watch", "--topic", "counter", "--after", Audit.offsetOf(seen.get(14)), "--count", 15));

        assertThat(seen)
                .map(Audit::newValueOf)
                .isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
        assertThat(audit.run("watch", "--after", 1_000_000).err()).contains("ends at offset");
    }

    @Test
    void theShellReadsAllThreeSources() {
        Path backup = folder.resolve("metadata.backup");
        audit.lines("backup", "--output", backup);
        ClusterNode leader = cluster.awaitLeader();
        Object[] command = {"get", "/cluster/id", "/config/topics/counter", "/brokers/ids/*"};

        String live = audit.run("shell", command).successfulOutput();

        assertThat(live).hasLineCount(4).contains(cluster.id(), "\"retention.ms\":\"30\"");
        assertThat(Audit.at("--directory", leader.dataDirectory(), "shell", command)
                        .successfulOutput())
                .isEqualTo(live);
        assertThat(Audit.at("--backup", backup, "shell", command).successfulOutput())
                .isEqualTo(live);
        assertThat(audit.run("shell", "get", "/controller").successfulOutput()).contains("\"brokerid\":" + leader.id());
    }

    @Test
    void theShellCompletesAndStaysCurrentInATerminal() {
        assumeTrue(
                Processes.run(new ProcessBuilder("sh", "-c", "command -v tmux")).exitCode() == 0,
                "tmux is not installed");
        tmux(
                "-f",
                "/dev/null",
                "new-session",
                "-d",
                "-x",
                "150",
                "-y",
                "40",
                "env",
                "QUORATE_CLASS_ARCHIVE=manual",
                Checkout.launcher().toString(),
                "shell",
                "--bootstrap-controller",
                cluster.bootstrapControllers());
        try {
            awaitScreen("quorate:/>");
            tmux("send-keys", "cd /bro", "Tab", "to", "Tab", "Enter");
            awaitScreen("quorate:/brokers/topics>");
            cluster.client().setTopicConfig("counter", "cleanup.policy", "compact");
            tmux("send-keys", "get /config/topics/cou", "Tab", "Enter");
            awaitScreen("\"cleanup.policy\":\"compact\"");
        } finally {
            tmux("kill-server");
        }
    }

    private static void awaitScreen(String text) {
        Await.that("the screen shows " + text)
                .untilAsserted(() -> assertThat(tmux("capture-pane", "-p")).contains(text));
    }

    /** Speaks to a server of this test's own. */
    private static String tmux(String... arguments) {
        List<String> words =
                new ArrayList<>(List.of("tmux", "-S", folder.resolve("tmux").toString()));
        words.addAll(List.of(arguments));
        return Processes.run(new ProcessBuilder(words)).successfulOutput();
    }
}
