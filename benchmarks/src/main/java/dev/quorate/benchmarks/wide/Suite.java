package dev.quorate.benchmarks.wide;

import dev.quorate.benchmarks.Results;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/**
 * Operations that run in turn, round after round: first to warm up, then for the median of each. A round leaves the
 * cluster as it found it, unless the suite runs once.
 */
record Suite(List<Operation> operations, Duration warmUp, Duration measured) {
    private static final Duration MOST_STALENESS = Duration.ofSeconds(60);

    static Suite once(List<Operation> operations) {
        return new Suite(operations, Duration.ZERO, Duration.ZERO);
    }

    /** Returns each operation's median in milliseconds. */
    Map<Operation, Double> run(Client client) {
        client.stage.awaitReplicated();
        for (long end = System.nanoTime() + warmUp.toNanos(); System.nanoTime() < end; ) {
            for (Operation operation : operations) {
                millisOf(operation, client);
            }
        }
        long firstOffset = client.stage.highWatermark();
        long records = 0;
        Map<Operation, List<Double>> times = new LinkedHashMap<>();
        long end = System.nanoTime() + measured.toNanos();
        do {
            for (Operation operation : operations) {
                times.computeIfAbsent(operation, unused -> new ArrayList<>()).add(millisOf(operation, client));
                records += operation.records();
            }
        } while (System.nanoTime() < end);
        client.stage.requireAppended(firstOffset, records);
        Map<Operation, Double> medians = new LinkedHashMap<>();
        times.forEach((operation, all) -> medians.put(operation, Results.median(all)));
        return medians;
    }

    private static double millisOf(Operation operation, Client client) {
        double millis = 0;
        for (int part = 0; part < operation.parts(); part++) {
            millis += millisOf(operation, operation.requests().request(client, part), client);
        }
        return millis;
    }

    /** Kafka reads, and looks for tokens, in a copy that trails its writes. Only the try that succeeds is timed. */
    private static double millisOf(Operation operation, ApiMessage request, Client client) {
        long end = System.nanoTime() + MOST_STALENESS.toNanos();
        while (true) {
            Client.Answer answer = client.call(request);
            if (answer.errors().isEmpty() && operation.check().test(answer.reply())) {
                return answer.millis();
            }
            boolean mayBeStale = !operation.isWrite() || answer.errors().contains(Errors.DELEGATION_TOKEN_NOT_FOUND);
            if (!mayBeStale || System.nanoTime() > end) {
                throw new IllegalStateException(operation.name() + " was not done. Its errors: " + answer.errors());
            }
        }
    }
}
