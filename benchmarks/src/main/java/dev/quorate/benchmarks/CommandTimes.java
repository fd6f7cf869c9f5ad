package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times each operator's command, as a whole process, on a small cluster and on a large one. Most have no peer in Kafka. */
final class CommandTimes {
    private static final int RUNS = 3;
    private static final int PARTITIONS = 100;
    private static final String HTTP = "quorate.http.listener";

    /** In these, {@code @} stands for the bootstrap option, and {@code #} for the number of the run. */
    private static final List<String> ON_A_LIVE_CLUSTER = List.of(
            "metadata-quorum @ describe --status",
            "metadata-quorum @ health",
            "topics @ --list",
            "topics @ --describe --topic topic-7",
            "topics @ --create --topic new-# --partitions 3 --replication-factor 3",
            "topics @ --delete --topic new-# --yes",
            "configs @ --alter --entity-type topics --entity-name topic-7 --add-config retention.ms=100#",
            "configs @ --describe --entity-type topics --entity-name topic-7",
            "acls @ --add --allow-principal User:u# --operation Read --topic topic-7",
            "acls @ --list",
            "features @ describe",
            "cluster cluster-id @",
            "shell @ get /brokers/topics/topic-7",
            "shell --directory DATA ls /brokers/ids",
            "history @ --topic topic-7",
            "watch @ --after OFFSET --count 1",
            "backup @ --output BACKUP#",
            "diff @ BACKUP0 now",
            "storage verify -c SETTINGS");

    private static final List<String> ON_A_SURVIVOR = List.of(
            "storage recover -c SETTINGS --accept-message-loss --yes",
            "restore BACKUP0 -c SETTINGS --roll-back --accept-message-loss --yes");

    private final Map<String, List<Double>> millis = new LinkedHashMap<>();

    private CommandTimes() {}

    static String table() throws IOException {
        var times = new CommandTimes();
        times.measure(10);
        times.measure(10_000);
        var table = new StringBuilder("| Command | 10 topics | 1,000,000 partitions |\n|---|--:|--:|\n");
        times.millis.forEach((label, both) -> table.append(String.format(
                Locale.ROOT, "| `%s` | %.2f s | %.2f s |%n", label, both.get(0) / 1000, both.get(1) / 1000)));
        return table.toString();
    }

    private void measure(int topics) throws IOException {
        try (var stage = new Stage(Contender.QUORATE
                .quorum()
                .set(AuthorizerSettings.CLASS_NAME, AuthorizerSettings.STANDARD)
                .set("super.users", "User:ANONYMOUS"))) {
            stage.createTopics("topic-", topics, 10, PARTITIONS, request -> {});
            Await.pause(Duration.ofSeconds(3));
            ClusterNode node = stage.cluster.node(1);
            Map<String, String> words = Map.of(
                    "@", "--bootstrap-controller=" + stage.cluster.bootstrapControllers(),
                    "DATA", node.dataDirectory().toString(),
                    "SETTINGS", node.settingsFile().toString(),
                    "OFFSET", Long.toString(stage.highWatermark() - 1),
                    "BACKUP", stage.cluster.directory().resolve("backup").toString());
            ON_A_LIVE_CLUSTER.forEach(command -> time(command, words, RUNS));
            timeTopicSearch(stage.cluster.add(ClusterNode.Role.OBSERVER, Kind.QUORATE));
            stage.cluster.killAll();
            time("storage check -c SETTINGS", words, 1);
            node.unset("controller.quorum.voters")
                    .set("controller.quorum.bootstrap.servers", node.address())
                    .settingsFile();
            ON_A_SURVIVOR.forEach(command -> time(command, words, 1));
            for (int run = 0; run < RUNS; run++) {
                Files.delete(stage.cluster.directory().resolve("backup" + run));
            }
        }
    }

    private void time(String command, Map<String, String> words, int runs) {
        List<Double> times = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            List<String> arguments = new ArrayList<>(
                    List.of(command.replace("#", Integer.toString(run)).split(" ", -1)));
            words.forEach((word, value) -> arguments.replaceAll(
                    argument -> argument.startsWith(word) ? value + argument.substring(word.length()) : argument));
            ProcessBuilder process = Kind.QUORATE.command(List.of(), arguments.remove(0), arguments);
            times.add(Stage.millisOf(() -> Processes.run(process).successfulOutput()));
        }
        record(command.replace(" @", "").replaceAll("#|(?<=BACKUP)0| --yes", ""), Results.median(times));
    }

    private void timeTopicSearch(ClusterNode observer) {
        String address = "127.0.0.1:" + Ports.next();
        observer.unset(AuthorizerSettings.CLASS_NAME).set(HTTP, address).start();
        Await.that("the observer has loaded").until(() -> findsTopic(address));
        record(
                "GET /topics.json?q=topic-7",
                Stage.millisOf(() -> Stage.require(findsTopic(address), "The search failed")));
    }

    private static boolean findsTopic(String address) {
        try (var page = URI.create("http://" + address + "/topics.json?q=topic-7")
                .toURL()
                .openStream()) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8).contains("topic-7");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void record(String label, double value) {
        millis.computeIfAbsent(label, unused -> new ArrayList<>()).add(value);
    }
}
