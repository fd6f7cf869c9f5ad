package dev.quorate.controller.dispatch;

import static dev.quorate.controller.ClusterFixture.creation;
import static dev.quorate.controller.ClusterFixture.placed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.TestCall;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateDelegationTokenRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.junit.jupiter.api.Test;

class RequestCostTest {
    private final ClusterFixture cluster = new ClusterFixture().withBrokers(0, 1, 2);
    private ControllerSettings settings = TestSettings.controller().controller();

    @Test
    void creationIsLightByItsPartitionsAndNotByItsLength() {
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", 12, 3)))).isTrue();
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", -1, -1)))).isTrue();
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", 9000, 1)).setValidateOnly(true)))
                .isFalse();
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", Integer.MAX_VALUE, Short.MAX_VALUE))))
                .isFalse();
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", 9000, 1), placed("u", Integer.MIN_VALUE, -9))))
                .isFalse();

        settings = TestSettings.controller("num.partitions=9000").controller();
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", -1, -1)))).isFalse();
    }

    @Test
    void placingCostsMoreAmongMoreBrokers() {
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", 100, 3)))).isTrue();
        cluster.withBrokers(IntStream.range(3, 100).toArray());
        assertThat(isLight(Apis.CREATE_TOPICS, creation(placed("t", 100, 3)))).isFalse();
    }

    @Test
    void growingAndDeletingCostByThePartitions() {
        cluster.create(placed("small", 3, 3));
        cluster.create(placed("large", 9000, 3));

        assertThat(isLight(Apis.CREATE_PARTITIONS, growth("small", 6))).isTrue();
        assertThat(isLight(Apis.CREATE_PARTITIONS, growth("small", 9000))).isFalse();
        assertThat(isLight(Apis.CREATE_PARTITIONS, growth("not yet committed", 9000)))
                .isFalse();
        assertThat(isLight(Apis.DELETE_TOPICS, deletion("small"))).isTrue();
        assertThat(isLight(Apis.DELETE_TOPICS, deletion("large"))).isFalse();
    }

    @Test
    void configsCostByWhatTheResourceHasAndByThePartitionsThatTheyTouch() {
        cluster.create(placed("a", 9000, 3));
        cluster.create(placed("b", 9000, 3));
        cluster.withConfig("b", "leader.replication.throttled.replicas", "0:1,".repeat(8000));

        assertThat(isLight(Apis.INCREMENTAL_ALTER_CONFIGS, alteration(ConfigRecord.TOPIC, "a", "retention.ms", 1)))
                .isTrue();
        assertThat(isLight(Apis.INCREMENTAL_ALTER_CONFIGS, alteration(ConfigRecord.TOPIC, "b", "retention.ms", 1)))
                .isFalse();
        assertThat(isLight(
                        Apis.INCREMENTAL_ALTER_CONFIGS, alteration(ConfigRecord.BROKER, "", "min.insync.replicas", 1)))
                .isFalse();
        assertThat(isLight(Apis.DESCRIBE_CONFIGS, description(ConfigRecord.TOPIC, "a", 1)))
                .isTrue();
        assertThat(isLight(Apis.DESCRIBE_CONFIGS, description(ConfigRecord.BROKER, "1", 50)))
                .isFalse();
    }

    @Test
    void whatSearchesTheClusterIsNeverLight() {
        assertThat(isLight(Apis.ELECT_LEADERS, new ElectLeadersRequestData().setTopicPartitions(null)))
                .isFalse();
        assertThat(isLight(Apis.DELETE_ACLS, new DeleteAclsRequestData())).isFalse();
        assertThat(isLight(Apis.DESCRIBE_ACLS, new DescribeAclsRequestData())).isFalse();
        assertThat(isLight(Apis.UNREGISTER_BROKER, new UnregisterBrokerRequestData()))
                .isFalse();
        assertThat(isLight(Apis.LIST_PARTITION_REASSIGNMENTS, new ListPartitionReassignmentsRequestData()))
                .isFalse();
    }

    @Test
    void everyWriteThatNamesManyThingsHasALimit() {
        List<IntFunction<ApiMessage>> requests = List.of(
                items -> creation(IntStream.range(0, items)
                        .mapToObj(i -> placed("t" + i, 1, 1))
                        .toArray(CreateTopicsRequestData.CreatableTopic[]::new)),
                items -> creation(ClusterFixture.assigned("t", Collections.nCopies(items, List.of(0, 1, 2)))),
                items -> {
                    var request = growth("t", items);
                    request.topics()
                            .find("t")
                            .setAssignments(Collections.nCopies(
                                    items, new CreatePartitionsRequestData.CreatePartitionsAssignment()));
                    return request;
                },
                items -> new DeleteTopicsRequestData().setTopicNames(Collections.nCopies(items, "t")),
                items -> ClusterFixture.move("t", Collections.nCopies(16 * (items - 1), 1)),
                items -> alteration(ConfigRecord.TOPIC, "t", "key", items),
                items -> {
                    var request = new AlterConfigsRequestData();
                    IntStream.range(0, items)
                            .forEach(i -> request.resources()
                                    .add(new AlterConfigsRequestData.AlterConfigsResource().setResourceName("t" + i)));
                    return request;
                },
                items -> new AlterClientQuotasRequestData()
                        .setEntries(Collections.nCopies(items, new AlterClientQuotasRequestData.EntryData())),
                items -> new CreateAclsRequestData()
                        .setCreations(Collections.nCopies(items, new CreateAclsRequestData.AclCreation())),
                items -> new DeleteAclsRequestData()
                        .setFilters(Collections.nCopies(items, new DeleteAclsRequestData.DeleteAclsFilter())),
                items -> new AlterUserScramCredentialsRequestData()
                        .setDeletions(Collections.nCopies(
                                items, new AlterUserScramCredentialsRequestData.ScramCredentialDeletion())),
                items -> new CreateDelegationTokenRequestData()
                        .setRenewers(
                                Collections.nCopies(items, new CreateDelegationTokenRequestData.CreatableRenewers())),
                items -> {
                    var request = new UpdateFeaturesRequestData();
                    IntStream.range(0, items)
                            .forEach(i -> request.featureUpdates()
                                    .add(new UpdateFeaturesRequestData.FeatureUpdateKey().setFeature("f" + i)));
                    return request;
                });
        requests.forEach(request -> assertLimit(request, Api.MAX_ITEMS));
        assertLimit(
                items -> {
                    var request = new ElectLeadersRequestData();
                    request.topicPartitions()
                            .add(new ElectLeadersRequestData.TopicPartitions()
                                    .setPartitions(Collections.nCopies(items, 0)));
                    return request;
                },
                100_000);
    }

    @SuppressWarnings("unchecked") // The key picks the API whose request this is.
    private static void checkItems(ApiMessage request) {
        var api = Apis.all().stream()
                .filter(each -> each.key() == request.apiKey())
                .findFirst()
                .orElseThrow();
        ((Api<ApiMessage, ?>) api).checkItems(request);
    }

    private static void assertLimit(IntFunction<ApiMessage> request, int limit) {
        checkItems(request.apply(limit));
        assertThatThrownBy(() -> checkItems(request.apply(limit + 1)))
                .isInstanceOf(PolicyViolationException.class)
                .hasMessageContaining("Split the request");
    }

    private <Q extends ApiMessage, R extends ApiMessage> boolean isLight(Api<Q, R> api, Q request) {
        return new RequestCost(settings, cluster.image()).of(new TestCall<>(api, request)) <= RequestCost.LIGHT;
    }

    private static CreatePartitionsRequestData growth(String topic, int count) {
        var request = new CreatePartitionsRequestData();
        request.topics()
                .add(new CreatePartitionsRequestData.CreatePartitionsTopic()
                        .setName(topic)
                        .setCount(count));
        return request;
    }

    private static DeleteTopicsRequestData deletion(String topic) {
        return new DeleteTopicsRequestData()
                .setTopics(List.of(new DeleteTopicsRequestData.DeleteTopicState().setName(topic)));
    }

    private static IncrementalAlterConfigsRequestData alteration(byte type, String name, String key, int configs) {
        var resource = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(type)
                .setResourceName(name);
        for (int i = 0; i < configs; i++) {
            resource.configs()
                    .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                            .setName(i == 0 ? key : key + i)
                            .setValue("2"));
        }
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        return request;
    }

    private static DescribeConfigsRequestData description(byte type, String name, int times) {
        var resource = new DescribeConfigsRequestData.DescribeConfigsResource()
                .setResourceType(type)
                .setResourceName(name);
        return new DescribeConfigsRequestData().setResources(Collections.nCopies(times, resource));
    }
}
