package dev.quorate.benchmarks;

import dev.quorate.harness.Await;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;

/** Two hundred thousand topics, with one partition and one config each. */
final class TopicsScenario implements Scenario {
    private static final String SIZE = "200,000 topics: ";
    private static final Row CREATE = Row.millis(SIZE + "create, 1,000 a request", 8);
    private static final Row HEAP = new Row(SIZE + "leader's live heap", Row.Unit.MEGABYTES, 3);
    private static final Row LATENCY = Row.millis(SIZE + "one client, write latency, median", 20);
    private static final Row RESTART = Row.millis(SIZE + "all killed and restarted, until a committed write", 6);

    @Override
    public String name() {
        return "topics";
    }

    @Override
    public List<Row> rows() {
        return List.of(CREATE, HEAP, LATENCY, RESTART);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stage = new Stage(contender.quorum())) {
            Await.pause(Stage.SETTLING);
            figures.record(CREATE, stage.createTopics("topic-", 200_000, 1000, 1, TopicsScenario::addConfig));
            stage.disturb(() -> figures.record(HEAP, Usage.liveHeapMegabytes(stage.leader())));
            stage.warmUp();
            figures.record(LATENCY, stage.writeOneByOne(Duration.ofSeconds(5)).getValueAtPercentile(50) / 1e6);
            figures.record(RESTART, stage.restartMillis());
        }
    }

    private static void addConfig(CreateTopicsRequestData request) {
        request.topics()
                .forEach(topic -> topic.configs()
                        .add(new CreatableTopicConfig().setName("retention.ms").setValue("86400000")));
    }
}
