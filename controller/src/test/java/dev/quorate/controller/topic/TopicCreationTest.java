package dev.quorate.controller.topic;

import static dev.quorate.controller.ClusterFixture.assigned;
import static dev.quorate.controller.ClusterFixture.creation;
import static dev.quorate.controller.ClusterFixture.placed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Test;

public class TopicCreationTest {
    private ClusterFixture cluster = new ClusterFixture().withBrokers(1, 2, 3);

    @Test
    void theReplyDescribesTheNewTopic() {
        use(Map.of("num.partitions", "4", "default.replication.factor", "2"));

        CreatableTopicResult result =
                send(creation(with(placed("t", -1, -1), "retention.ms", "5"))).get(0);

        assertThat(Uuids.fromKafka(result.topicId()))
                .isEqualTo(cluster.topic("t").id());
        assertThat(result.numPartitions())
                .isEqualTo(4)
                .isEqualTo(cluster.topic("t").partitionCount());
        assertThat(result.replicationFactor()).isEqualTo((short) 2);
        assertThat(result.configs())
                .anyMatch(config -> config.name().equals("retention.ms") && "5".equals(config.value()));
        assertThat(cluster.image().configs().get(ConfigResource.Type.TOPIC.id(), "t", "retention.ms"))
                .isEqualTo("5");
    }

    @Test
    void eachTopicOfARequestIsDescribedWithItsOwnConfigs() {
        List<CreatableTopicResult> results = send(creation(
                with(placed("a", 1, 1), "retention.ms", "5"),
                with(placed("b", 1, 1), "retention.ms", "5"),
                with(placed("c", 1, 1), "retention.ms", "6"),
                placed("d", 1, 1)));

        assertThat(results.stream().flatMap(result -> result.configs().stream()))
                .filteredOn(config -> config.name().equals("retention.ms"))
                .extracting(config -> config.value())
                .containsExactly("5", "5", "6", "604800000");
    }

    @Test
    void eachFlawHasItsErrorAndWritesNothing() {
        cluster.withTopic("a.b", 1).fence(3);
        long offset = cluster.controller().nextOffset();

        assertThat(cluster.create(placed("a.b", 1, 1))).isEqualTo(Errors.TOPIC_ALREADY_EXISTS);
        for (String name : List.of("", ".", "..", "a b", "é", "x".repeat(250), "a_b")) {
            assertThat(cluster.create(placed(name, 1, 1))).as(name).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        }
        assertThat(cluster.create(placed("__cluster_metadata", 1, 1))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(cluster.create(placed("t", 0, 1))).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(cluster.create(placed("t", 1, 0))).isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
        assertThat(cluster.create(placed("t", 1, 4))).isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
        assertThat(cluster.create(with(placed("t", 1, 1), "retention.ms", "soon")))
                .isEqualTo(Errors.INVALID_CONFIG);
        assertThat(cluster.create(with(with(placed("t", 1, 1), "retention.ms", null), "retention.ms", "5")))
                .isEqualTo(Errors.INVALID_CONFIG);
        assertThat(cluster.create(assigned("t", List.of(List.of(1))).setNumPartitions(1)))
                .isEqualTo(Errors.INVALID_REQUEST);
        for (var assignment : List.of(
                List.of(List.of(9)), List.of(List.of(1, 1)), List.of(List.of(3)), List.of(List.of(1), List.of(1, 2)))) {
            assertThat(cluster.create(assigned("t", assignment))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        }
        CreatableTopic gap = assigned("t", List.of(List.of(1)));
        gap.assignments().iterator().next().setPartitionIndex(1);
        assertThat(cluster.create(gap)).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);

        assertThat(cluster.controller().nextOffset()).isEqualTo(offset);
    }

    @Test
    void topicsOfOneRequestMayNeitherRepeatNorCollide() {
        assertThat(errors(creation(placed("x", 1, 1), placed("x", 2, 1), placed("a.b", 1, 1), placed("a_b", 1, 1))))
                .containsExactly(Errors.INVALID_REQUEST, Errors.NONE, Errors.INVALID_TOPIC_EXCEPTION);
        assertThat(cluster.image().topics().count()).isEqualTo(1);
    }

    @Test
    void validatingWritesNothing() {
        assertThat(errors(creation(placed("t", 1, 1)).setValidateOnly(true))).containsExactly(Errors.NONE);
        assertThat(cluster.image().topics().count()).isZero();
    }

    @Test
    void aRequestPastTheLimitIsRefusedWholeAndNamesIt() {
        for (int partitions : List.of(2_000_000_000, 9_998)) {
            assertThat(send(creation(placed("small", 1, 1), placed("huge", partitions, 1))))
                    .hasSize(2)
                    .allSatisfy(result -> {
                        assertThat(result.errorCode()).isEqualTo(Errors.POLICY_VIOLATION.code());
                        assertThat(result.errorMessage()).contains("limit is 10000");
                    });
        }
        assertThat(cluster.image().topics().count()).isZero();
        assertThat(cluster.create(placed("largest", 9_999, 1))).isEqualTo(Errors.NONE);
    }

    @Test
    void creatingNeedsAGrantOnTheTopicOrTheClusterAndSeeingConfigsAnother() {
        cluster.withTopic("secret", 1).controller().grantOnly(Grants.of("CREATE mine"));

        List<CreatableTopicResult> results = send(creation(placed("mine", 1, 1), placed("secret", 1, 1)));

        assertThat(results.get(0).errorCode()).isZero();
        assertThat(results.get(0).configs()).isEmpty();
        assertThat(results.get(0).topicConfigErrorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        assertThat(results.get(1).errorCode()).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED.code());
        cluster.controller().grantOnly(Grants.of("CREATE kafka-cluster"));
        assertThat(cluster.create(placed("any", 1, 1))).isEqualTo(Errors.NONE);
    }

    @Test
    void aClientOverItsMutationQuotaIsRefusedOrIfOldToldToWait() {
        var everyone = QuotaEntity.of(QuotaEntity.USER, null);
        cluster.controller().append(List.of(new ClientQuotaRecord(everyone, "controller_mutation_rate", 1, false)));

        assertThat(errors(creation(placed("burst", 20, 1), placed("next", 1, 1))))
                .containsExactly(Errors.NONE, Errors.THROTTLING_QUOTA_EXCEEDED);
        var old = cluster.controller().call(Apis.CREATE_TOPICS, creation(placed("next", 1, 1)), 5);

        assertThat(old.topics().find("next").errorCode()).isZero();
        assertThat(old.throttleTimeMs()).isEqualTo(10_000);
    }

    @Test
    void aPolicyJudgesEachTopicAndItsFaultCostsOnlyThatTopic() {
        use(Map.of(ControllerSettings.CREATE_TOPIC_POLICY, AtLeastTwoReplicas.class.getName()));

        assertThat(errors(
                        creation(placed("thin", 1, 1), assigned("manual", List.of(List.of(1))), placed("fine", 1, 2))))
                .containsExactly(Errors.POLICY_VIOLATION, Errors.UNKNOWN_SERVER_ERROR, Errors.NONE);
    }

    /** Like many a real policy, it forgets that a manual assignment has no replication factor. */
    public static final class AtLeastTwoReplicas implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata topic) {
            if (topic.replicationFactor() < 2) {
                throw new PolicyViolationException("Too few replicas");
            }
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    private void use(Map<String, String> settings) {
        cluster = new ClusterFixture(MetadataVersion.LATEST, settings).withBrokers(1, 2, 3);
    }

    private static CreatableTopic with(CreatableTopic topic, String key, String value) {
        topic.configs().add(new CreatableTopicConfig().setName(key).setValue(value));
        return topic;
    }

    private List<CreatableTopicResult> send(CreateTopicsRequestData request) {
        return List.copyOf(
                cluster.controller().call(Apis.CREATE_TOPICS, request).topics());
    }

    private List<Errors> errors(CreateTopicsRequestData request) {
        return send(request).stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }
}
