package dev.quorate.broker;

import static dev.quorate.broker.Rig.live;
import static dev.quorate.broker.Rig.topic;
import static dev.quorate.node.protocol.api.Apis.DESCRIBE_CLUSTER;
import static dev.quorate.node.protocol.api.Apis.DESCRIBE_TOPIC_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.BrokerRegistrationChangeRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData.DescribeClusterBroker;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData.Cursor;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData.TopicRequest;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DescribeTest {
    private final Rig rig = Rig.observer().commit(live(1), live(2), BrokerRegistrationChangeRecord.fence(2, 2));

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 1000})
    void pagesThroughEveryPartitionOnceInOrder(int pageSize) {
        var expected = new ArrayList<String>();
        for (int i = 10; i < 30; i++) {
            int partitions = 1 + i % 3;
            rig.commit(topic("t" + i, partitions, 1));
            for (int partition = 0; partition < partitions; partition++) {
                expected.add("t" + i + "-" + partition);
            }
        }
        var byName = new DescribeTopicPartitionsRequestData();
        for (int i = 29; i >= 10; i--) {
            byName.topics().add(new TopicRequest().setName("t" + i));
        }

        assertThat(pages(new DescribeTopicPartitionsRequestData(), pageSize)).isEqualTo(expected);
        assertThat(pages(byName, pageSize)).isEqualTo(expected);
    }

    @Test
    void listsOnlyWhatTheCallerMayDescribe() {
        rig.commit(topic("open", 1, 1)).commit(topic("secret", 1, 1));
        rig.allowOnly("DESCRIBE open");

        assertThat(pages(new DescribeTopicPartitionsRequestData(), 10)).containsExactly("open-0");
        assertThat(errorFor("secret", null)).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED);
    }

    @Test
    void refusesACursorThatItCannotHaveGiven() {
        assertThat(errorFor("a", null)).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(errorFor("a", new Cursor().setTopicName("b"))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(errorFor("a", new Cursor().setTopicName("a").setPartitionIndex(-1)))
                .isEqualTo(Errors.INVALID_REQUEST);
    }

    @Test
    void showsFencedBrokersOnRequest() {
        assertThat(rig.ask(DESCRIBE_CLUSTER, new DescribeClusterRequestData()).brokers())
                .extracting(DescribeClusterBroker::brokerId)
                .containsExactly(1);
        assertThat(rig.ask(DESCRIBE_CLUSTER, new DescribeClusterRequestData().setIncludeFencedBrokers(true))
                        .brokers())
                .extracting(DescribeClusterBroker::isFenced)
                .containsExactly(false, true);
    }

    @Test
    void isNotAController() {
        assertThat(rig.ask(DESCRIBE_CLUSTER, new DescribeClusterRequestData().setEndpointType((byte) 2))
                        .errorCode())
                .isEqualTo(Errors.MISMATCHED_ENDPOINT_TYPE.code());
    }

    @Test
    void sendsClientsOnToRealBrokersWhereThereAreAny() {
        var request = new FindCoordinatorRequestData().setCoordinatorKeys(List.of("group"));
        assertThat(rig.ask(Apis.FIND_COORDINATOR, request).coordinators().get(0).errorCode())
                .isEqualTo(Errors.POLICY_VIOLATION.code());

        rig.commit(Rig.real(3));

        assertThat(rig.send(Apis.FIND_COORDINATOR, (short) 4, request).disconnection)
                .contains("Only a Kafka broker");
        assertThat(rig.send(Apis.INIT_PRODUCER_ID, (short) 4, new InitProducerIdRequestData()).disconnection)
                .contains("Only a Kafka broker");
    }

    @Test
    void namesTheLeaderOfTheGroupsPartitionAsItsCoordinator() {
        String offsets = "__consumer_offsets";
        rig.commit(Rig.real(3), Rig.real(4)).commit(topic(offsets, 50, 3, 4, 2));
        // "a" hashes to 97, "b" to 98 and "c" to 99; "polygenelubricants" to the lowest integer.
        rig.commit(
                PartitionChangeRecord.of(Rig.idOf(offsets), 47).leader(4).build(),
                PartitionChangeRecord.of(Rig.idOf(offsets), 49).leader(-1).build(),
                PartitionChangeRecord.of(Rig.idOf(offsets), 0).leader(4).build());
        rig.allowOnly("DESCRIBE a", "DESCRIBE b", "DESCRIBE c", "DESCRIBE polygenelubricants");

        var batch = new FindCoordinatorRequestData()
                .setCoordinatorKeys(List.of("a", "b", "c", "polygenelubricants", "secret"));
        assertThat(rig.ask(Apis.FIND_COORDINATOR, batch).coordinators())
                .map(found -> found.host() + ":" + found.port() + " " + Errors.forCode(found.errorCode()))
                .containsExactly(
                        "host-4:9004 NONE",
                        "host-3:9003 NONE",
                        ":-1 COORDINATOR_NOT_AVAILABLE",
                        "host-4:9004 NONE",
                        ":-1 GROUP_AUTHORIZATION_FAILED");
        var single = new FindCoordinatorRequestData().setKey("a");
        assertThat(rig.send(Apis.FIND_COORDINATOR, (short) 2, single).response().nodeId())
                .isEqualTo(4);
    }

    private Errors errorFor(String topic, Cursor cursor) {
        var request = new DescribeTopicPartitionsRequestData()
                .setTopics(List.of(new TopicRequest().setName(topic)))
                .setCursor(cursor);
        return Errors.forCode(
                rig.ask(DESCRIBE_TOPIC_PARTITIONS, request).topics().find(topic).errorCode());
    }

    private List<String> pages(DescribeTopicPartitionsRequestData request, int pageSize) {
        var seen = new ArrayList<String>();
        while (true) {
            int before = seen.size();
            var page = rig.ask(DESCRIBE_TOPIC_PARTITIONS, request.setResponsePartitionLimit(pageSize));
            page.topics()
                    .forEach(topic ->
                            topic.partitions().forEach(each -> seen.add(topic.name() + "-" + each.partitionIndex())));
            assertThat(seen.size() - before).isBetween(1, pageSize);
            if (page.nextCursor() == null) {
                return seen;
            }
            request.setCursor(new Cursor()
                    .setTopicName(page.nextCursor().topicName())
                    .setPartitionIndex(page.nextCursor().partitionIndex()));
        }
    }
}
