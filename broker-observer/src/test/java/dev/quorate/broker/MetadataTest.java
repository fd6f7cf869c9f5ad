package dev.quorate.broker;

import static dev.quorate.broker.Rig.idOf;
import static dev.quorate.broker.Rig.live;
import static dev.quorate.broker.Rig.topic;
import static dev.quorate.node.protocol.api.Apis.METADATA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataTest {
    private final Rig rig = Rig.of("observer", Map.of("auto.create.topics.enable", "true", "num.partitions", "4"));

    @ParameterizedTest
    @ValueSource(shorts = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13})
    void writesTheBytesThatKafkasClassesWould(short version) {
        rig.commit(live(1), live(2), BrokerRegistrationChangeRecord.fence(2, 2)).commit(topic("orders", 1, 1, 2));

        var expected = new MetadataResponseData().setClusterId("cluster").setControllerId(1);
        expected.brokers()
                .add(new MetadataResponseBroker()
                        .setNodeId(1)
                        .setHost("host-1")
                        .setPort(9001)
                        .setRack("rack-1"));
        List<Integer> replicas = version == 0 ? List.of(1) : List.of(1, 2);
        var partition = new MetadataResponsePartition()
                .setErrorCode((version == 0 ? Errors.REPLICA_NOT_AVAILABLE : Errors.NONE).code())
                .setLeaderId(1)
                .setLeaderEpoch(0)
                .setReplicaNodes(replicas)
                .setIsrNodes(replicas)
                .setOfflineReplicas(List.of(2));
        expected.topics()
                .add(new MetadataResponseTopic()
                        .setName("orders")
                        .setTopicId(Uuids.toKafka(idOf("orders")))
                        .setPartitions(List.of(partition)));

        var all = new MetadataRequestData().setTopics(version == 0 ? List.of() : null);
        assertThat(rig.send(METADATA, version, all).reply)
                .isEqualTo(Frames.response(METADATA, version, Rig.CORRELATION_ID, expected));
    }

    @ParameterizedTest
    @CsvSource({"30000, 3", "15000, 9"})
    void closesTheConnectionRatherThanFillTheHeapOrSayThatNothingExists(int partitions, int replicas) {
        rig.commit(live(1), live(2))
                .commit(topic(
                        "large", partitions, IntStream.rangeClosed(1, replicas).toArray()))
                .commit(topic("small", 1, 1));

        var all = rig.send(METADATA, METADATA.maxVersion(), new MetadataRequestData().setTopics(null));

        assertThat(all.disconnection).contains(Rig.HEAP_BYTES / 4 + " bytes", "DescribeTopicPartitions");
        assertThat(describe("small").partitions()).hasSize(1);
    }

    @Test
    void outgrowsItsEstimateOfTheSize() {
        String longName = "n".repeat(249);
        rig.commit(live(1)).commit(topic(longName, 3_000, 1, 2, 3, 4, 5, 6, 7, 8, 9));

        var partitions = describe(longName).partitions();

        assertThat(partitions).hasSize(3_000);
        assertThat(partitions.get(2_999).offlineReplicas()).containsExactly(2, 3, 4, 5, 6, 7, 8, 9);
    }

    @Test
    void saysWhyALeaderCannotBeReached() {
        rig.commit(Rig.registered(1, new UUID(1, 1), "OTHER", List.of(), false))
                .commit(topic("elsewhere", 1, 1))
                .commit(topic("gone", 1, 9));

        assertThat(describe("elsewhere").partitions().get(0).errorCode()).isEqualTo(Errors.LISTENER_NOT_FOUND.code());
        assertThat(describe("gone").partitions().get(0).errorCode()).isEqualTo(Errors.LEADER_NOT_AVAILABLE.code());
    }

    @Test
    void aBrokerDoesNotListItselfBeforeItIsLive() {
        Rig starting = Rig.of("broker", Map.of()).commit(new NoOpRecord());

        assertThat(starting.ask(METADATA, named()).brokers()).isEmpty();
    }

    @Test
    void anObserverListsItselfOnlyWhileNoBrokerIsLive() {
        rig.commit(new NoOpRecord());
        assertThat(rig.ask(METADATA, named()).brokers())
                .extracting(MetadataResponseBroker::port)
                .containsExactly(9092);

        rig.commit(live(1));
        assertThat(rig.ask(METADATA, named()).brokers())
                .extracting(MetadataResponseBroker::port)
                .containsExactly(9001);
    }

    @Test
    void hidesWhatTheCallerMayNotDescribe() {
        rig.commit(topic("open", 1, 1)).commit(topic("secret", 1, 1));
        rig.allowOnly("DESCRIBE open", "READ open");

        var all =
                rig.ask(METADATA, new MetadataRequestData().setTopics(null).setIncludeTopicAuthorizedOperations(true));
        assertThat(all.topics())
                .singleElement()
                .satisfies(topic -> assertThat(topic.topicAuthorizedOperations())
                        .isEqualTo((1 << AclOperation.DESCRIBE.code()) | (1 << AclOperation.READ.code())));
        assertThat(describe("secret")).isEqualTo(describe("absent").setName("secret"));
        assertThat(describe("secret").errorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        assertThat(describeById("secret").name()).isNull();
    }

    @Test
    void findsTopicsById() {
        rig.commit(topic("orders", 2, 1));

        assertThat(describeById("orders").name()).isEqualTo("orders");
        assertThat(describeById("absent").errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
        assertThat(rig.send(METADATA, (short) 11, byId("orders")).response().topics())
                .extracting(MetadataResponseTopic::errorCode)
                .containsExactly(Errors.INVALID_REQUEST.code());
    }

    @Test
    void createsAnUnknownTopicOnceInTheClientsName() {
        rig.commit(new NoOpRecord());

        assertThat(describe("fresh").errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        describe("fresh");

        assertThat(rig.network.count(Apis.ENVELOPE)).isOne();
        var envelope = (EnvelopeRequestData) rig.network.take(Apis.ENVELOPE).body();
        var created = Frames.readRequest(Apis.CREATE_TOPICS, Apis.CREATE_TOPICS.maxVersion(), envelope.requestData());
        assertThat(created.topics().find("fresh").numPartitions()).isEqualTo(4);
        assertThat(created.topics().find("fresh").replicationFactor()).isEqualTo((short) -1);
        assertThat(envelope.requestPrincipal()).asString(StandardCharsets.UTF_8).contains("alice");
    }

    @Test
    void createsNothingThatIsInvalidInternalUnwantedOrForbidden() {
        rig.commit(new NoOpRecord());

        assertThat(describe("a/b").errorCode()).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION.code());
        describe("__consumer_offsets");
        rig.ask(METADATA, named("fresh").setAllowAutoTopicCreation(false));
        rig.allowOnly("DESCRIBE fresh");
        assertThat(describe("fresh").errorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());

        assertThat(rig.network.count(Apis.ENVELOPE)).isZero();
    }

    @Test
    void anObserverCreatesNothingByDefault() {
        Rig observer = Rig.observer().commit(new NoOpRecord());
        observer.ask(METADATA, named("fresh"));

        assertThat(observer.network.count(Apis.ENVELOPE)).isZero();
    }

    @Test
    void holdsARequestUntilTheCacheHasLoaded() {
        var call = rig.send(METADATA, METADATA.maxVersion(), named("orders"));
        assertThat(call.isPending()).isTrue();

        rig.commit(topic("orders", 1, 1));

        assertThat(call.response().topics().find("orders").partitions()).hasSize(1);
    }

    @Test
    void hangsUpRatherThanSayThatNothingExists() {
        var call = rig.send(METADATA, (short) 1, new MetadataRequestData().setTopics(null));
        rig.time.advance(60_000);

        assertThat(call.reply).isNull();
        assertThat(call.disconnection).contains("not yet loaded");
    }

    private MetadataResponseTopic describe(String name) {
        return rig.ask(METADATA, named(name, name)).topics().find(name).duplicate();
    }

    private MetadataResponseTopic describeById(String name) {
        return rig.ask(METADATA, byId(name)).topics().iterator().next();
    }

    private static MetadataRequestData byId(String name) {
        return new MetadataRequestData()
                .setTopics(List.of(new MetadataRequestTopic().setName(null).setTopicId(Uuids.toKafka(idOf(name)))));
    }

    private static MetadataRequestData named(String... names) {
        return new MetadataRequestData()
                .setTopics(Arrays.stream(names)
                        .map(name -> new MetadataRequestTopic().setName(name))
                        .toList());
    }
}
