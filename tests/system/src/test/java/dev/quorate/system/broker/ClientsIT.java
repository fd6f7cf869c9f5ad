package dev.quorate.system.broker;

import static dev.quorate.system.broker.Admins.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.KafkaTools;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kafka's clients and tools, and kcat, against Quorate's brokers. */
class ClientsIT {
    private static final Path KCAT = Path.of("/usr/bin/kcat");
    private static final String TOPIC = "orders";

    private static Cluster cluster;
    private static Admin admin;

    @BeforeAll
    static void start() {
        cluster = Admins.withAuthorizer(
                        Cluster.builder().controllers(1, Kind.QUORATE).brokers(2, Kind.QUORATE))
                .start();
        admin = cluster.admin();
        get(admin.createTopics(List.of(new NewTopic(TOPIC, 2, (short) 2))).all());
        cluster.brokers()
                .forEach(broker -> Await.that("the topic is known")
                        .until(() -> Admins.topicsOf(broker).contains(TOPIC)));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theAdminClientDescribesTheCluster() {
        assertThat(get(admin.describeCluster().clusterId())).isEqualTo(cluster.id());
        assertThat(Admins.ids(get(admin.describeCluster().nodes()))).containsExactlyInAnyOrder(101, 102);
        assertThat(get(admin.describeFeatures().featureMetadata()).finalizedFeatures())
                .containsKey("metadata.version");
        assertThat(Admins.partitions(admin, TOPIC))
                .hasSize(2)
                .allSatisfy(partition -> assertThat(Admins.ids(partition.isr())).containsExactlyInAnyOrder(101, 102));
    }

    @Test
    void kafkasToolsWork() {
        Admins.useTopicsConfigsAndAcls(cluster);
        Admins.awaitOutput(cluster, "metadata-quorum describe --status", cluster.id(), "\"id\": 101", "\"id\": 102");
        Admins.awaitOutput(cluster, "metadata-quorum describe --replication", "Leader", "Observer");
        assertThat(KafkaTools.run(
                                "metadata-quorum",
                                "--bootstrap-controller",
                                cluster.bootstrapControllers(),
                                "describe",
                                "--status")
                        .successfulOutput())
                .containsPattern("LeaderId:\\s+1\\n");
    }

    @Test
    void aClientSeesItsWriteInTheNextAnswer() {
        Admins.assertReadsItsWrites(cluster.node(101), 300);
    }

    @Test
    void aReassignmentFinishes() {
        get(admin.createTopics(List.of(new NewTopic("moved", Map.of(0, List.of(101)))))
                .all());
        var target = Optional.of(new NewPartitionReassignment(List.of(102)));
        get(admin.alterPartitionReassignments(Map.of(new TopicPartition("moved", 0), target))
                .all());

        Await.that("the replica has moved")
                .until(() -> Admins.ids(Admins.partitions(admin, "moved").get(0).replicas())
                        .equals(List.of(102)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aProducerIsToldWhy(boolean idempotent) {
        Map<String, Object> settings =
                Map.of("bootstrap.servers", cluster.bootstrapServers(), "enable.idempotence", idempotent);
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            assertThatThrownBy(() ->
                            producer.send(new ProducerRecord<>(TOPIC, "hello")).get())
                    .hasCauseInstanceOf(PolicyViolationException.class)
                    .hasMessageContaining("stores no messages");
        }
    }

    @Test
    void aTransactionalProducerIsToldWhy() {
        Map<String, Object> settings = Map.of("bootstrap.servers", cluster.bootstrapServers(), "transactional.id", "t");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            assertThatThrownBy(producer::initTransactions).hasStackTraceContaining("stores no messages");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void aGroupMemberFails(String protocol) {
        try (var consumer = consumer(Map.of("group.id", "readers", "group.protocol", protocol))) {
            consumer.subscribe(List.of(TOPIC));
            assertThatThrownBy(() -> consumer.poll(Await.PATIENCE)).isInstanceOf(PolicyViolationException.class);
        }
    }

    @Test
    void aConsumerWithoutAGroupFails() {
        var partition = new TopicPartition(TOPIC, 0);
        try (var consumer = consumer(Map.of())) {
            consumer.assign(List.of(partition));
            assertThatThrownBy(() -> consumer.poll(Await.PATIENCE)).isInstanceOf(UnsupportedVersionException.class);

            consumer.seek(partition, 0);
            assertThatThrownBy(() -> consumer.poll(Await.PATIENCE)).hasMessageContaining("error code 44");
        }
    }

    @Test
    void kcatListsTheTopics() {
        assertThat(kcat("-L").successfulOutput()).contains("2 brokers", "topic \"orders\" with 2 partitions");
    }

    @Test
    void kcatCanNeitherProduceNorConsume() {
        Result produced =
                kcat("-P", "-t", TOPIC, cluster.node(101).settingsFile().toString());
        assertFailsWith(produced, "Policy violation");
        assertFailsWith(kcat("-C", "-t", TOPIC), "not supported by broker");
        assertFailsWith(kcat("-C", "-t", TOPIC, "-o", "0"), "Policy violation");
        assertFailsWith(kcat("-G", "readers", TOPIC), "stores no messages");
    }

    private static void assertFailsWith(Result result, String text) {
        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains(text);
    }

    private static KafkaConsumer<String, String> consumer(Map<String, Object> more) {
        var settings = new HashMap<>(more);
        settings.put("bootstrap.servers", cluster.bootstrapServers());
        return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    }

    private static Result kcat(String... arguments) {
        assumeTrue(Files.isExecutable(KCAT), "kcat is not installed");
        var builder = new ProcessBuilder(KCAT.toString(), "-b", cluster.bootstrapServers());
        builder.command().addAll(List.of(arguments));
        return Processes.run(builder);
    }
}
