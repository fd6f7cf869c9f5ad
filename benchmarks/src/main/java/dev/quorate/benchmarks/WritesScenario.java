package dev.quorate.benchmarks;

import dev.quorate.harness.Requests;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Small writes in a small cluster: from one client, from many, and with many observers. */
final class WritesScenario implements Scenario {
    private static final int CLIENTS = 64;
    private static final int TOPICS = 50_000;
    private static final int PARTITIONS = 3;
    private static final Row MEDIAN = Row.millis("One client, write latency, median", 4);
    private static final Row TAIL = Row.millis("One client, write latency, 99th percentile", 4);
    private static final Row WRITES = new Row("64 clients, one write in flight each", Row.Unit.PER_SECOND, 2.5);
    private static final Row CPU = new Row("64 clients, controllers' CPU time a write", Row.Unit.MICROSECONDS, 3);
    static final Row FAN_OUT = Row.millis("From a write until 100 observers know that it committed", 2);
    private static final Row CREATION =
            new Row("64 clients create 50,000 topics of 3 partitions", Row.Unit.PER_SECOND, 6);

    @Override
    public String name() {
        return "writes";
    }

    @Override
    public List<Row> rows() {
        return List.of(MEDIAN, TAIL, WRITES, CPU, FAN_OUT, CREATION);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            stage.warmUp();
            Histogram latencies = stage.writeOneByOne(Duration.ofSeconds(5));
            figures.record(MEDIAN, latencies.getValueAtPercentile(50) / 1e6);
            figures.record(TAIL, latencies.getValueAtPercentile(99) / 1e6);
            double cpuBefore = Usage.cpuMicros(stage.cluster.controllers());
            long start = System.nanoTime();
            long writes = stage.writeConcurrently(CLIENTS, Duration.ofSeconds(5));
            figures.record(WRITES, writes * 1e9 / (System.nanoTime() - start));
            figures.record(CPU, (Usage.cpuMicros(stage.cluster.controllers()) - cpuBefore) / writes);
            figures.record(FAN_OUT, FanOut.medianMillis(stage, 100));
            figures.record(CREATION, topicsPerSecond(stage));
        }
    }

    private static double topicsPerSecond(Stage stage) {
        var requests = IntStream.range(0, TOPICS)
                .mapToObj(i -> Requests.createTopics(List.of("topic-" + i), PARTITIONS, Stage.REPLICAS));
        return TOPICS * 1000 / stage.createTopics(CLIENTS, requests, TOPICS, PARTITIONS);
    }
}
