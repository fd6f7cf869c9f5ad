package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.StandInBrokers;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;

/** A cluster of many topics with a hundred partitions each: its creation, its memory and its failures. */
public record PartitionsScenario(
        String name, Group group, int topics, Row create, Row heap, Row resident, Row shutdown, Row killed, Row restart)
        implements Scenario {
    public static final PartitionsScenario MILLION = new PartitionsScenario(
            "partitions",
            Group.MAIN,
            10_000,
            Row.millis("1,000,000 partitions: create, 5,000 a request", 8),
            new Row("1,000,000 partitions: leader's live heap", Row.Unit.MEGABYTES, 7),
            new Row("1,000,000 partitions: leader's resident memory, 10 s later", Row.Unit.MEGABYTES, 5),
            Row.millis("1,000,000 partitions: controlled shutdown of one broker", 10),
            Row.millis("1,000,000 partitions: leader killed, until the next committed write", 8),
            Row.millis("1,000,000 partitions: all killed and restarted, until a committed write", 8));
    static final PartitionsScenario TEN_MILLION = new PartitionsScenario(
            "ten-million",
            Group.LARGE,
            10 * MILLION.topics,
            tenfold(MILLION.create, new Row.AtMostTimes(12, MILLION.create)),
            tenfold(MILLION.heap, new Row.AtMost(1000)),
            tenfold(MILLION.resident, new Row.None()),
            tenfold(MILLION.shutdown, new Row.AtMostTimes(12, MILLION.shutdown)),
            tenfold(MILLION.killed, new Row.AtMostTimes(12, MILLION.killed)),
            tenfold(MILLION.restart, new Row.AtMostTimes(12, MILLION.restart)));

    private static final int PARTITIONS = 100;

    private static Row tenfold(Row row, Row.Target target) {
        return new Row(row.label().replace("1,000,000", "10,000,000"), row.unit(), target);
    }

    @Override
    public List<Row> rows() {
        return List.of(create, heap, resident, shutdown, killed, restart);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            Await.pause(Stage.SETTLING);
            figures.record(create, populate(stage));
            Await.pause(Duration.ofSeconds(10));
            ClusterNode leader = stage.leader();
            figures.record(resident, Usage.residentMegabytes(leader));
            // The full collection stops the leader for as long as it takes.
            stage.disturb(() -> figures.record(heap, Usage.liveHeapMegabytes(leader)));
            figures.record(shutdown, shutdownMillis(stage));
            figures.record(killed, FailoverScenario.outageMillis(stage, FailoverScenario::kill));
            figures.record(restart, stage.restartMillis());
        }
    }

    /** Creates "topic-0" and so on, and returns the milliseconds taken. */
    public double populate(Stage stage) {
        return stage.createTopics("topic-", topics, 5000 / PARTITIONS, PARTITIONS, request -> {});
    }

    /** A write that follows the heartbeat commits only after all that the heartbeat caused. */
    private double shutdownMillis(Stage stage) {
        int broker = StandInBrokers.FIRST_ID;
        stage.brokers.silence(broker);
        long firstOffset = stage.highWatermark();
        try (Wire wire = stage.connectToLeader()) {
            double millis = Stage.millisOf(() -> {
                wire.call(stage.brokers.heartbeat(broker).setWantShutDown(true), BrokerHeartbeatResponseData.class);
                Stage.requireWritten(wire.call(stage.nextWrite(), IncrementalAlterConfigsResponseData.class));
            });
            long fairShare = (long) topics * PARTITIONS * Stage.REPLICAS / Stage.BROKERS;
            stage.requireAppended(firstOffset, fairShare * 9 / 10);
            return millis;
        }
    }
}
