package dev.quorate.system.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.Result;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;

/** The audit commands, aimed at a cluster's controllers. */
record Audit(Cluster cluster) {
    Result run(String command, Object... arguments) {
        return at("--bootstrap-controller", cluster.bootstrapControllers(), command, arguments);
    }

    List<String> lines(String command, Object... arguments) {
        return run(command, arguments).successfulOutput().lines().toList();
    }

    static Result at(String flag, Object source, String command, Object... arguments) {
        List<String> words = new ArrayList<>(List.of(command, flag, source.toString()));
        Arrays.stream(arguments).map(String::valueOf).forEach(words::add);
        return Result.ofQuorate(words.toArray(String[]::new));
    }

    long lastOffset() {
        return cluster.client().describeQuorum().highWatermark() - 1;
    }

    void deleteTopic(String name) {
        var request = new DeleteTopicsRequestData()
                .setTimeoutMs(30_000)
                .setTopics(List.of(new DeleteTopicState().setName(name)));
        assertThat(cluster.client()
                        .call(request, DeleteTopicsResponseData.class)
                        .responses())
                .allMatch(result -> result.errorCode() == 0);
    }

    /** Sets the topic's retention.ms to each number in turn. */
    void countUp(String topic, int first, int last) {
        for (int value = first; value <= last; value++) {
            cluster.client().setTopicConfig(topic, "retention.ms", Integer.toString(value));
        }
    }

    /** The first number in the line that the pattern's group captures. */
    static long number(String pattern, String line) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(line)
                .results()
                .findFirst()
                .orElseThrow(() -> new AssertionError(line))
                .group(1));
    }

    static long offsetOf(String textLine) {
        return number("Z (\\d+) ", textLine);
    }

    static long newValueOf(String textLine) {
        return number("(\\d+)$", textLine);
    }
}
