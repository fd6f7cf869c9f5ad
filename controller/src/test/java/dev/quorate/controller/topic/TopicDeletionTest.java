package dev.quorate.controller.topic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Topic;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class TopicDeletionTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1).withTopic("a", 1).withTopic("b", 1);

    @Test
    void topicsGoByNameOrById() {
        assertThat(delete(named("a"), idOf("b")))
                .extracting(DeletableTopicResult::name)
                .containsExactly("a", "b");
        assertThat(cluster.image().topics().count()).isZero();
    }

    @Test
    void oldVersionsListNames() {
        cluster.controller().call(Apis.DELETE_TOPICS, new DeleteTopicsRequestData().setTopicNames(List.of("a")), 1);

        assertThat(cluster.image().topics().all()).extracting(Topic::name).containsExactly("b");
    }

    @Test
    void unclearOrUnknownReferencesDeleteNothing() {
        assertThat(errors(named("a"), named("a"))).containsExactly(Errors.INVALID_REQUEST);
        assertThat(errors(named("a"), idOf("a"))).containsExactly(Errors.INVALID_REQUEST);
        assertThat(errors(named("a"), idOf("a"), idOf("a"))).containsOnly(Errors.INVALID_REQUEST);
        assertThat(errors(idOf("a").setName("a"), new DeleteTopicState(), new DeleteTopicState()))
                .hasSize(3)
                .containsOnly(Errors.INVALID_REQUEST);
        assertThat(errors(named("__cluster_metadata"), new DeleteTopicState().setTopicId(Uuid.METADATA_TOPIC_ID)))
                .containsExactly(Errors.UNKNOWN_TOPIC_OR_PARTITION, Errors.UNKNOWN_TOPIC_ID);

        assertThat(cluster.image().topics().count()).isEqualTo(2);
    }

    @Test
    void aRefusalShowsNothingThatTheCallerMayNotDescribe() {
        cluster.controller().grantOnly(Grants.of("DESCRIBE a"));

        assertThat(errors(named("a"), named("b"), named("none")))
                .hasSize(3)
                .containsOnly(Errors.TOPIC_AUTHORIZATION_FAILED);
        assertThat(delete(idOf("a"), idOf("b")))
                .extracting(DeletableTopicResult::name)
                .containsExactly("a", null);
        assertThat(delete(named("b")).get(0).topicId()).isEqualTo(Uuid.ZERO_UUID);
        assertThat(cluster.image().topics().count()).isEqualTo(2);

        cluster.controller().grantOnly(Grants.of("DELETE a"));
        assertThat(errors(idOf("a"))).containsExactly(Errors.NONE);
        cluster.controller().grantOnly(Grants.of("DELETE kafka-cluster"));
        assertThat(errors(named("b"))).containsExactly(Errors.NONE);
    }

    @Test
    void deletionCanBeTurnedOff() {
        var locked = new ClusterFixture(MetadataVersion.LATEST, Map.of("delete.topic.enable", "false")).controller();
        var request = new DeleteTopicsRequestData().setTopicNames(List.of("a"));

        assertThat(locked.call(Apis.DELETE_TOPICS, request, 3)
                        .responses()
                        .find("a")
                        .errorCode())
                .isEqualTo(Errors.TOPIC_DELETION_DISABLED.code());
        assertThat(locked.call(Apis.DELETE_TOPICS, request, 2)
                        .responses()
                        .find("a")
                        .errorCode())
                .isEqualTo(Errors.INVALID_REQUEST.code());
    }

    private static DeleteTopicState named(String name) {
        return new DeleteTopicState().setName(name);
    }

    private DeleteTopicState idOf(String name) {
        return new DeleteTopicState()
                .setTopicId(Uuids.toKafka(cluster.topic(name).id()));
    }

    private List<DeletableTopicResult> delete(DeleteTopicState... topics) {
        var request = new DeleteTopicsRequestData().setTopics(List.of(topics));
        return new ArrayList<>(
                cluster.controller().call(Apis.DELETE_TOPICS, request).responses());
    }

    private List<Errors> errors(DeleteTopicState... topics) {
        return delete(topics).stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }
}
