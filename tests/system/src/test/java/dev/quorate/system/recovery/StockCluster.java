package dev.quorate.system.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Wire;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;

/** Three of Apache Kafka's own brokers, with topics of one partition whose messages are counted. */
final class StockCluster {
    private final Cluster cluster;
    private final Admin admin;
    private long nextNumber;

    StockCluster(Cluster cluster) {
        this.cluster = cluster;
        admin = cluster.admin();
    }

    /**
     * Retention acts at once on these, so that a wrong setting shows as lost messages. They also write snapshots often,
     * so that their copies hold what Kafka keeps of the metadata, and not only what it was sent.
     */
    static ClusterBuilder builder(int controllers) {
        return Cluster.builder()
                .controllers(controllers, Kind.QUORATE)
                .brokers(3, Kind.KAFKA)
                .set(Role.BROKER, "broker.heartbeat.interval.ms", 250)
                .set(Role.BROKER, "replica.fetch.backoff.ms", 100)
                .set(Role.BROKER, "metadata.log.max.record.bytes.between.snapshots", 500)
                .set(Role.BROKER, "log.initial.task.delay.ms", 0)
                .set(Role.BROKER, "log.retention.check.interval.ms", 200);
    }

    /** Destroys every controller's disk. */
    void loseControllers() {
        cluster.controllers().forEach(ClusterNode::kill);
        cluster.controllers().forEach(ClusterNode::wipe);
    }

    void create(String topic, List<Integer> replicas) {
        get(admin.createTopics(List.of(new NewTopic(topic, Map.of(0, replicas))))
                .all());
    }

    void move(String topic, List<Integer> replicas) {
        var partition = new TopicPartition(topic, 0);
        get(admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
                .all());
        Await.that(partition + " is on " + replicas).until(() -> replicas(topic).equals(replicas));
    }

    void configure(String topic, String key, String value) {
        var change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
        get(admin.incrementalAlterConfigs(Map.of(resource(topic), List.of(change)))
                .all());
        for (ClusterNode broker : cluster.brokers()) {
            Await.that(broker + " has " + key)
                    .until(() ->
                            !broker.isRunning() || configAt(broker, topic, key).equals(value));
        }
    }

    private static String configAt(ClusterNode broker, String topic, String key) {
        var request = new DescribeConfigsRequestData();
        request.resources()
                .add(new DescribeConfigsRequestData.DescribeConfigsResource()
                        .setResourceType(ConfigResource.Type.TOPIC.id())
                        .setResourceName(topic)
                        .setConfigurationKeys(List.of(key)));
        try (Wire wire = broker.connect()) {
            return wire.call(request, DescribeConfigsResponseData.class)
                    .results()
                    .get(0)
                    .configs()
                    .get(0)
                    .value();
        }
    }

    String config(String topic, String key) {
        return get(admin.describeConfigs(List.of(resource(topic))).all())
                .get(resource(topic))
                .get(key)
                .value();
    }

    private static ConfigResource resource(String topic) {
        return new ConfigResource(ConfigResource.Type.TOPIC, topic);
    }

    Set<String> topics() {
        return get(admin.listTopics(new ListTopicsOptions().listInternal(true)).names());
    }

    List<Integer> replicas(String topic) {
        return ids(partitions(topic).get(0).replicas());
    }

    List<TopicPartitionInfo> partitions(String topic) {
        return get(admin.describeTopics(List.of(topic)).allTopicNames())
                .get(topic)
                .partitions();
    }

    /** Stops the broker, and waits until the partition has gone on without it. */
    void stopReplica(ClusterNode broker, String topic) {
        broker.stop();
        Await.that("the ISR has shrunk")
                .until(() -> !ids(partitions(topic).get(0).isr()).contains(broker.id()));
    }

    void awaitFullIsrs() {
        Await.that("every ISR is full")
                .until(() -> get(admin.describeTopics(topics()).allTopicNames()).values().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .allMatch(each -> each.isr().size() == each.replicas().size()));
    }

    /** Returns the messages, all of them acknowledged by every in-sync replica. */
    Set<Long> fill(String topic, int count) {
        Set<Long> numbers = new HashSet<>();
        List<CompletableFuture<?>> acknowledgements = new ArrayList<>();
        try (var producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", cluster.bootstrapServers(), "acks", "all"),
                new LongSerializer(),
                new LongSerializer())) {
            while (numbers.size() < count) {
                var acknowledgement = new CompletableFuture<Boolean>();
                numbers.add(++nextNumber);
                acknowledgements.add(acknowledgement);
                var unused = producer.send(
                        new ProducerRecord<>(topic, nextNumber),
                        (place, failure) -> acknowledgement.complete(failure == null));
            }
        }
        assertThat(acknowledgements).allMatch(each -> each.join().equals(true));
        return numbers;
    }

    /** Waits until a consumer reads every one of these messages from the start of the topic. */
    void assertReadable(String topic, Set<Long> expected) {
        Set<Long> missing = new HashSet<>(expected);
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of(
                        "bootstrap.servers",
                        cluster.bootstrapServers(),
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false),
                new LongDeserializer(),
                new LongDeserializer())) {
            consumer.assign(List.of(new TopicPartition(topic, 0)));
            Await.that(topic + " has all its " + expected.size() + " messages").untilAsserted(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(message -> missing.remove(message.value()));
                assertThat(missing.size()).as("messages missing").isZero();
            });
        }
    }

    static List<Integer> ids(List<Node> nodes) {
        return nodes.stream().map(Node::id).toList();
    }

    static <T> T get(KafkaFuture<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
