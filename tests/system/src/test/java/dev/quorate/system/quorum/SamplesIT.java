package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Checkout;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each sample is formatted and started with the commands in its own first lines. Only the ports are changed. */
class SamplesIT {
    private static final Pattern ADDRESS = Pattern.compile("127\\.0\\.0\\.1:\\d+");
    private static final Pattern LISTENERS = Pattern.compile("(?m)^listeners=.*$");
    private static final String COMMAND = "#   bin/quorate ";

    @TempDir
    private Path directory;

    private final Map<String, String> movedAddresses = new HashMap<>();
    private final List<Process> nodes = new ArrayList<>();

    @AfterEach
    void stop() {
        nodes.forEach(node -> node.destroyForcibly().onExit().join());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "server",
                "controller broker observer",
                "quorum/controller-1 quorum/controller-2 quorum/controller-3"
            })
    void starts(String samples) throws IOException {
        List<String> listeners = new ArrayList<>();
        for (String sample : samples.split(" ", -1)) {
            String text = copy("config/" + sample + ".properties");
            List<String> commands =
                    text.lines().filter(line -> line.startsWith(COMMAND)).toList();
            Processes.run(shell(commands.get(0))).successfulOutput();
            nodes.add(Processes.start(shell(commands.get(1)).inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE)));
            String line =
                    LISTENERS.matcher(text).results().findFirst().orElseThrow().group();
            listeners.addAll(List.of(line.substring(line.indexOf('=') + 1).split(",", -1)));
        }

        assertThat(listeners).allMatch(listener -> listener.contains("://127.0.0.1:"));
        for (String listener : listeners) {
            String flag = listener.startsWith("CONTROLLER") ? "--bootstrap-controller" : "--bootstrap-server";
            Await.that(listener + " serves")
                    .untilAsserted(() -> Result.ofQuorate("metadata-quorum", flag, listener, "describe", "--status")
                            .successfulOutput());
        }
        assertThat(nodes).allMatch(Process::isAlive);
    }

    private String copy(String sample) throws IOException {
        String text = ADDRESS.matcher(Files.readString(Checkout.home().resolve(sample)))
                .replaceAll(
                        address -> movedAddresses.computeIfAbsent(address.group(), old -> "127.0.0.1:" + Ports.next()));
        Files.createDirectories(directory.resolve(sample).getParent());
        Files.writeString(directory.resolve(sample), text);
        return text;
    }

    /** All samples of one cluster need the same id, so that is the one thing filled in. */
    private ProcessBuilder shell(String commentLine) {
        String arguments = commentLine.substring(COMMAND.length()).replaceAll("CLUSTER_ID|\"\\$\\(.*\\)\"", "sample");
        String[] words = arguments.split(" ", 2);
        List<String> options = new ArrayList<>(Kind.QUORATE.cheapJvmOptions());
        options.add("-Dquorate.log.level=ERROR");
        return Kind.QUORATE
                .command(options, words[0], List.of(words[1].split(" ", -1)))
                .directory(directory.toFile());
    }
}
