package dev.quorate.benchmarks.felt;

import static dev.quorate.harness.SteadyProducer.TOPIC;

import dev.quorate.benchmarks.Contender;
import dev.quorate.benchmarks.Results;
import dev.quorate.benchmarks.Row;
import dev.quorate.benchmarks.Scenario;
import dev.quorate.benchmarks.Stage;
import dev.quorate.harness.ClusterNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.LongSerializer;

/**
 * Each of three stock brokers is killed in turn, first alone and then with the active controller. New topics are timed on
 * the same cluster beforehand.
 */
public final class BrokerDeathScenario implements Scenario {
    private static final Row STALL = Row.millis("A broker is killed: the producer's longest stall", 15);
    private static final Row NEW_LEADERS = new Row(
            "A broker is killed, until its partitions have new leaders", Row.Unit.MILLISECONDS, new Row.AtMost(200));
    private static final Row STALL_WITH_CONTROLLER =
            Row.millis("A broker and the active controller are killed: the longest stall", 5);
    private static final Row FIRST_MESSAGE =
            Row.millis("A topic is created, until its first message is acknowledged", 1.2);

    private static final int TOPICS_TO_WARM_UP = 10;
    private static final int TOPICS_TO_TIME = 15;

    @Override
    public String name() {
        return "broker-death";
    }

    @Override
    public Group group() {
        return Group.FELT;
    }

    @Override
    public List<Row> rows() {
        return List.of(STALL, NEW_LEADERS, STALL_WITH_CONTROLLER, FIRST_MESSAGE);
    }

    @Override
    public void run(Contender contender, Figures figures) {
        try (var stock = new StockCluster(contender.quorum())) {
            figures.record(FIRST_MESSAGE, firstMessageMillis(stock));
            var newLeaders = new ArrayList<Double>();
            var stalls = new ArrayList<Double>();
            var stallsWithController = new ArrayList<Double>();
            for (ClusterNode broker : stock.cluster.brokers()) {
                stock.settle();
                Outage alone = kill(stock, broker, List.of());
                newLeaders.add(alone.newLeadersMillis());
                stalls.add(alone.stallMillis());
            }
            for (ClusterNode broker : stock.cluster.brokers()) {
                stock.settle();
                stallsWithController.add(kill(stock, broker, List.of(stock.cluster.awaitLeader()))
                        .stallMillis());
            }
            figures.record(STALL, Results.median(stalls));
            figures.record(NEW_LEADERS, Results.median(newLeaders));
            figures.record(STALL_WITH_CONTROLLER, Results.median(stallsWithController));
        }
    }

    private record Outage(double newLeadersMillis, double stallMillis) {}

    /** Afterwards every node runs again. */
    private static Outage kill(StockCluster stock, ClusterNode broker, List<ClusterNode> controllers) {
        stock.producer.takeLongestStall();
        double newLeadersMillis = Stage.millisOf(() -> {
            controllers.forEach(controller -> controller.process().destroyForcibly());
            broker.process().destroyForcibly();
            stock.watch.awaitPartitions(
                    "the partitions have other leaders",
                    TOPIC,
                    partition -> partition.leader() >= 0 && !partition.isr().contains(broker.id()));
        });
        stock.producer.awaitProgress();
        double stallMillis = stock.producer.takeLongestStall().toNanos() / 1e6;

        broker.awaitExit();
        for (ClusterNode controller : controllers) {
            controller.awaitExit();
            controller.start();
        }
        stock.watch.relaunch(broker);
        stock.cluster.awaitReady();
        return new Outage(newLeadersMillis, stallMillis);
    }

    /** The median, with a producer that is connected already. The topics are deleted, to leave the cluster as it was. */
    private static double firstMessageMillis(StockCluster stock) {
        Map<String, Object> settings = Map.of("bootstrap.servers", stock.cluster.bootstrapServers());
        var names = new ArrayList<String>();
        var millis = new ArrayList<Double>();
        try (var producer = new KafkaProducer<>(settings, new LongSerializer(), new LongSerializer())) {
            for (int i = 0; i < TOPICS_TO_WARM_UP + TOPICS_TO_TIME; i++) {
                var topic = new NewTopic("new-" + i, 1, (short) Stage.REPLICAS);
                names.add(topic.name());
                long start = System.nanoTime();
                stock.admin.createTopics(List.of(topic)).all().get();
                producer.send(new ProducerRecord<>(topic.name(), 0L)).get();
                millis.add((System.nanoTime() - start) / 1e6);
            }
            stock.admin.deleteTopics(names).all().get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException("A new topic did not take a message", e);
        }
        return Results.median(millis.subList(TOPICS_TO_WARM_UP, millis.size()));
    }
}
