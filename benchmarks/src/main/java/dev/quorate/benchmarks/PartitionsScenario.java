package dev.quorate.benchmarks;

import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.util.List;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/** Failures in a cluster of a million partitions. */
final class PartitionsScenario implements Scenario {
    private static final Row SHUTDOWN = Row.millis(CreationScenario.SIZE + "controlled shutdown of one broker", 10);
    private static final Row KILLED =
            Row.millis(CreationScenario.SIZE + "leader killed, until the next committed write", 8);
    private static final Row RESTART =
            Row.millis(CreationScenario.SIZE + "all killed and restarted, until a committed write", 8);

    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public List<Row> rows() {
        return List.of(SHUTDOWN, KILLED, RESTART);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            CreationScenario.create(stage);
            figures.record(SHUTDOWN, shutdownMillis(stage));
            figures.record(KILLED, FailoverScenario.outageMillis(stage, FailoverScenario::kill));
            figures.record(RESTART, restartMillis(stage));
        }
    }

    /** A write that follows the heartbeat commits only after all that the heartbeat caused. */
    private static double shutdownMillis(Stage stage) {
        int broker = StandInBrokers.FIRST_ID;
        stage.brokers.silence(broker);
        long firstOffset = stage.highWatermark();
        try (Wire wire = stage.connectToLeader()) {
            double millis = Stage.millisOf(() -> {
                wire.call(stage.brokers.heartbeat(broker).setWantShutDown(true), BrokerHeartbeatResponseData.class);
                Stage.requireWritten(wire.call(stage.nextWrite(), IncrementalAlterConfigsResponseData.class));
            });
            long fairShare =
                    (long) CreationScenario.TOPICS * CreationScenario.PARTITIONS * Stage.REPLICAS / Stage.BROKERS;
            stage.requireAppended(firstOffset, fairShare * 9 / 10);
            return millis;
        }
    }

    static double restartMillis(Stage stage) {
        stage.cluster.killAll();
        return Stage.millisOf(() -> stage.writeThroughAny(stage.cluster.start().controllers()));
    }
}
