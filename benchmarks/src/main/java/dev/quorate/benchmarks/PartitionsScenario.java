package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/** A million partitions in ten thousand topics. */
final class PartitionsScenario implements Scenario {
    private static final int TOPICS = 10_000;
    private static final int PARTITIONS = 100;
    private static final String SIZE = "1,000,000 partitions: ";
    private static final Row CREATE = Row.millis(SIZE + "create, 5,000 a request", 8);
    private static final Row HEAP = new Row(SIZE + "leader's live heap", Row.Unit.MEGABYTES, 7);
    private static final Row RESIDENT = new Row(SIZE + "leader's resident memory, 10 s later", Row.Unit.MEGABYTES, 5);
    private static final Row SHUTDOWN = Row.millis(SIZE + "controlled shutdown of one broker", 10);
    private static final Row KILLED = Row.millis(SIZE + "leader killed, until the next committed write", 8);
    private static final Row RESTART = Row.millis(SIZE + "all killed and restarted, until a committed write", 8);

    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public List<Row> rows() {
        return List.of(CREATE, HEAP, RESIDENT, SHUTDOWN, KILLED, RESTART);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            figures.record(CREATE, stage.createTopics("topic-", TOPICS, 5000 / PARTITIONS, PARTITIONS, request -> {}));
            Stage.pause(Duration.ofSeconds(10));
            ClusterNode leader = stage.leader();
            figures.record(RESIDENT, Usage.residentMegabytes(leader));
            figures.record(HEAP, Usage.liveHeapMegabytes(leader));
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
            long fairShare = (long) TOPICS * PARTITIONS * Stage.REPLICAS / Stage.BROKERS;
            stage.requireAppended(firstOffset, fairShare * 9 / 10);
            return millis;
        }
    }

    static double restartMillis(Stage stage) {
        stage.cluster.killAll();
        return Stage.millisOf(() -> stage.writeThroughAny(stage.cluster.start().controllers()));
    }
}
