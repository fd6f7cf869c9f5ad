package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Flood;
import dev.quorate.harness.Floods;
import dev.quorate.harness.IsrChanges;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/** How long a broker waits for an ISR change while administrators flood the active controller, one flood at a time. */
final class FloodsScenario implements Scenario {
    private static final double TARGET_MS = 100;
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final Duration LENGTH = Duration.ofSeconds(7);

    /** The pauses are random, so that the changes do not fall into step with the controller's turns. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(10);

    @Override
    public String name() {
        return "floods";
    }

    @Override
    public Group group() {
        return Group.LARGE;
    }

    @Override
    public List<Row> rows() {
        return Arrays.stream(Floods.values()).map(FloodsScenario::rowOf).toList();
    }

    private static Row rowOf(Floods flood) {
        return new Row(
                "ISR change, 99th percentile, while " + flood.description(),
                Row.Unit.MILLISECONDS,
                new Row.AtMost(TARGET_MS));
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(Floods.withAuthorizer(contender.quorum()));
                ControllerClient client = stage.cluster.client();
                var changes = new IsrChanges(stage.leader(), stage.brokers)) {
            Floods.createTopics(client);
            Floods.createAcls(client);
            for (Floods kind : Floods.values()) {
                try (Flood flood = kind.start(stage.leader())) {
                    time(changes, WARM_UP);
                    long answersBefore = flood.answers();
                    Histogram latencies = time(changes, LENGTH);
                    Stage.require(flood.answers() > answersBefore, "The flood itself was not served");
                    figures.record(rowOf(kind), latencies.getValueAtPercentile(99) / 1e6);
                }
            }
        }
    }

    private static Histogram time(IsrChanges changes, Duration length) {
        var latencies = new Histogram(3);
        var random = new SplittableRandom(1);
        for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() < end; ) {
            latencies.recordValue(changes.next().toNanos());
            Await.pause(Duration.ofNanos(random.nextLong(LONGEST_PAUSE.toNanos())));
        }
        return latencies;
    }
}
