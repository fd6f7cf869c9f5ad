package dev.quorate.benchmarks.felt;

import static dev.quorate.harness.SteadyProducer.TOPIC;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.Results;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Three stock brokers are stopped and launched in turn, each as soon as the last is back in every ISR. */
public final class RollingRestartScenario implements Scenario {
    private static final Row IN_SYNC = Row.millis("A cleanly stopped broker is launched, until it is in every ISR", 3);
    private static final Row BALANCED = Row.millis("Rolling restart of three brokers, until leaders are balanced", 4);

    /**
     * Kafka hands leaderships back every 300 s from its controller's start. A restart that begins at this age ends about
     * halfway, and so waits as long as the average one. To begin at once would show Kafka at its worst.
     */
    private static final Duration AGE_OF_KAFKA = Duration.ofMinutes(2);

    private static final Duration PATIENCE = Duration.ofMinutes(6);

    @Override
    public String name() {
        return "rolling-restart";
    }

    @Override
    public Group group() {
        return Group.FELT;
    }

    @Override
    public List<Row> rows() {
        return List.of(IN_SYNC, BALANCED);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        Instant launched = Instant.now();
        try (var stock = new StockCluster(contender.quorum())) {
            if (contender != Contender.QUORATE) {
                Await.pause(Duration.between(Instant.now(), launched.plus(AGE_OF_KAFKA)));
            }
            var inSync = new ArrayList<Double>();
            double balanced = Stage.millisOf(() -> {
                for (ClusterNode broker : stock.cluster.brokers()) {
                    broker.stop();
                    inSync.add(Stage.millisOf(() -> {
                        stock.watch.relaunch(broker);
                        stock.watch.awaitFullIsrs(TOPIC);
                    }));
                }
                stock.watch.awaitPreferredLeaders(TOPIC, PATIENCE);
            });
            figures.record(IN_SYNC, Results.median(inSync));
            figures.record(BALANCED, balanced);
        }
    }
}
