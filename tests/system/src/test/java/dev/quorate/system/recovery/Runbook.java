package dev.quorate.system.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The numbered steps of one section of the manual's recovery page. A test takes them in order, and can skip none. Their
 * commands run in a shell as they are printed, in the cluster's folder, and every question is answered with yes.
 */
final class Runbook {
    private static final Pattern COMMANDS = Pattern.compile("(?s)```sh\n(.*?)```");
    private static final String PREAMBLE = """
            set -eu
            quorate() {
                case "$1 $2" in
                    restore* | "storage recover") command quorate "$@" --yes ;;
                    *) command quorate "$@" ;;
                esac
            }
            """;

    private final Cluster cluster;
    private final Map<String, String> variables;
    private final Deque<String> steps;

    /** @param variables those that this section adds to the page's */
    Runbook(String heading, Cluster cluster, Map<String, String> variables) {
        this.cluster = cluster;
        this.variables = variables;
        List<String> sections = Arrays.stream(page().split("(?m)^## "))
                .filter(section -> section.startsWith(heading + "\n"))
                .toList();
        assertThat(sections).as(heading).hasSize(1);
        steps = new ArrayDeque<>(Arrays.asList(sections.get(0).split("(?m)^\\d\\. ")));
        steps.removeFirst();
    }

    Runbook(String heading, Cluster cluster) {
        this(heading, cluster, Map.of());
    }

    private static String page() {
        try {
            return Files.readString(Checkout.home().resolve("docs/how-to/recovery.md"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a step that has no commands, and must have these words. */
    Runbook step(String words, Runnable action) {
        assertThat(next(words)).doesNotContain("```");
        action.run();
        return this;
    }

    /** Takes a step whose commands must succeed, on each of these nodes. */
    Runbook run(String words, List<ClusterNode> nodes) {
        String commands = commandsOf(next(words));
        nodes.parallelStream().forEach(node -> shell(commands, node).successfulOutput());
        return this;
    }

    /** Takes a step on one node, and returns all that it printed. */
    String run(String words, ClusterNode node) {
        Result result = shell(commandsOf(next(words)), node);
        return result.successfulOutput() + result.err();
    }

    void end() {
        assertThat(steps).as("steps that were not taken").isEmpty();
    }

    private String next(String words) {
        String step = steps.removeFirst();
        assertThat(step.replaceAll("\\s+", " ")).contains(words);
        return step;
    }

    private static String commandsOf(String step) {
        Matcher block = COMMANDS.matcher(step);
        assertThat(block.find()).as(step).isTrue();
        return block.group(1);
    }

    private Result shell(String commands, ClusterNode node) {
        ProcessBuilder shell = new ProcessBuilder("bash", "-c", PREAMBLE + commands)
                .directory(cluster.directory().toFile());
        Map<String, String> environment = shell.environment();
        environment.putAll(Kind.QUORATE
                .command(Kind.QUORATE.cheapJvmOptions(), "", List.of())
                .environment());
        environment.merge("PATH", Checkout.launcher().getParent().toString(), (path, ours) -> ours + ":" + path);
        environment.putAll(variables);
        environment.put("CONTROLLERS", cluster.bootstrapControllers());
        environment.put("CLUSTER_ID", cluster.id());
        environment.put("ID", String.valueOf(node.id()));
        environment.put("SETTINGS", node.settingsFile().toString());
        environment.put("LOG_DIR", node.dataDirectory().toString());
        return Processes.run(shell);
    }
}
