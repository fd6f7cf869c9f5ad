package dev.quorate.benchmarks;

import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** One client that waits for each write. */
final class LatencyScenario implements Scenario {
    private static final Row MEDIAN = Row.millis("One client, write latency, median", 4);
    private static final Row TAIL = Row.millis("One client, write latency, 99th percentile", 4);

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public List<Row> rows() {
        return List.of(MEDIAN, TAIL);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            stage.warmUp();
            Histogram latencies = stage.writeOneByOne(Duration.ofSeconds(5));
            figures.record(MEDIAN, latencies.getValueAtPercentile(50) / 1e6);
            figures.record(TAIL, latencies.getValueAtPercentile(99) / 1e6);
        }
    }
}
