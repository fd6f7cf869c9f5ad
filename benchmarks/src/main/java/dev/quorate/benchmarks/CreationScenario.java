package dev.quorate.benchmarks;

import dev.quorate.harness.ClusterNode;
import java.time.Duration;
import java.util.List;

/** Creating a million partitions in ten thousand topics, and the memory that they then take. */
final class CreationScenario implements Scenario {
    static final int TOPICS = 10_000;
    static final int PARTITIONS = 100;
    static final String SIZE = "1,000,000 partitions: ";

    private static final Row CREATE = Row.millis(SIZE + "create, 5,000 a request", 8);
    private static final Row HEAP = new Row(SIZE + "leader's live heap", Row.Unit.MEGABYTES, 7);
    private static final Row RESIDENT = new Row(SIZE + "leader's resident memory, 10 s later", Row.Unit.MEGABYTES, 5);

    @Override
    public String name() {
        return "creation";
    }

    @Override
    public List<Row> rows() {
        return List.of(CREATE, HEAP, RESIDENT);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            figures.record(CREATE, create(stage));
            ClusterNode leader = stage.leader();
            figures.record(RESIDENT, Usage.residentMegabytes(leader));
            figures.record(HEAP, Usage.liveHeapMegabytes(leader));
        }
    }

    /** Returns the milliseconds that it took, ten seconds after it has ended. */
    static double create(Stage stage) {
        double millis = stage.createTopics("topic-", TOPICS, 5000 / PARTITIONS, PARTITIONS, request -> {});
        Stage.pause(Duration.ofSeconds(10));
        return millis;
    }
}
