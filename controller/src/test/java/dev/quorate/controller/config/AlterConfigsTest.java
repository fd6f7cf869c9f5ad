package dev.quorate.controller.config;

import static dev.quorate.image.record.ConfigRecord.BROKER;
import static dev.quorate.image.record.ConfigRecord.TOPIC;
import static dev.quorate.node.catalog.config.ConfigChanges.APPEND;
import static dev.quorate.node.catalog.config.ConfigChanges.DELETE;
import static dev.quorate.node.catalog.config.ConfigChanges.SET;
import static dev.quorate.node.catalog.config.ConfigChanges.SUBTRACT;
import static dev.quorate.node.foundation.settings.TestSettings.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quorate.controller.decision.Policies;
import dev.quorate.controller.feature.FormattedCluster;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.config.Asking;
import dev.quorate.node.catalog.config.ConfigChanges;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.protocol.api.SampleRequests;
import dev.quorate.node.protocol.codec.KeyedLists;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlterConfigsTest {
    private final NodeSettings settings =
            TestSettings.controller("alter.config.policy.class.name=" + NoEndlessRetention.class.getName());
    private final FormattedCluster cluster = new FormattedCluster(MetadataVersion.LATEST);
    private final Policies policies = Policies.load(settings);
    private final AlterConfigs configs = new AlterConfigs(settings, cluster, policies);

    public static final class NoEndlessRetention implements AlterConfigPolicy {
        @Override
        public void validate(RequestMetadata request) {
            if ("-1".equals(request.configs().get("retention.ms"))) {
                throw new PolicyViolationException("Not for ever");
            }
        }

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @BeforeEach
    void createTopics() {
        cluster.write(new TopicRecord("a", new UUID(1, 1)), new TopicRecord("b", new UUID(1, 2)));
    }

    @Test
    void onlyAChangeIsWrittenExceptForABroker() {
        alter(op(TOPIC, "a", SET, "retention.ms", "5"), op(BROKER, "1", SET, "ssl.protocol", "TLS"));
        assertThat(cluster.lastWritten).hasSize(2);
        alter(
                op(TOPIC, "a", SET, "retention.ms", "5"),
                op(TOPIC, "b", DELETE, "anything", null),
                op(BROKER, "1", SET, "ssl.protocol", "TLS"));
        assertThat(cluster.lastWritten).containsExactly(new ConfigRecord(BROKER, "1", "ssl.protocol", "TLS"));
    }

    @Test
    void listsAreEditedStartingFromTheDefault() {
        alter(op(TOPIC, "a", APPEND, "cleanup.policy", "compact,delete"));
        assertThat(topic("a")).containsEntry("cleanup.policy", "delete,compact");
        alter(op(TOPIC, "a", SUBTRACT, "cleanup.policy", "delete"));
        assertThat(topic("a")).containsEntry("cleanup.policy", "compact");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2,  a,   0, retention.mss,       1,  INVALID_CONFIG
            2,  a,   0, retention.ms,        -2, INVALID_CONFIG
            2,  a,   2, retention.ms,        1,  INVALID_CONFIG
            2,  a,   9, retention.ms,        1,  INVALID_REQUEST
            2,  a,   0, retention.ms,        -1, POLICY_VIOLATION
            2,  c,   0, retention.ms,        1,  UNKNOWN_TOPIC_OR_PARTITION
            2,  c,   0, retention.ms,        x,  INVALID_CONFIG
            2,  '',  0, retention.ms,        1,  INVALID_REQUEST
            2,  a b, 0, retention.ms,        1,  INVALID_TOPIC_EXCEPTION
            4,  9,   0, log.retention.ms,    1,  BROKER_ID_NOT_REGISTERED
            4,  -1,  0, log.retention.ms,    1,  INVALID_REQUEST
            4,  1,   0, min.insync.replicas, 2,  INVALID_CONFIG
            4,  '',  1, min.insync.replicas,  ,  INVALID_CONFIG
            8,  2,   0, root,              INFO, INVALID_REQUEST
            16, m,   0, interval.ms,         1,  INVALID_REQUEST
            32, g,   0, share.heartbeat.interval.ms, 1, INVALID_CONFIG
            3,  a,   0, retention.ms,        1,  UNSUPPORTED_VERSION
            """)
    void aBadResourceFailsAloneAndWritesNothing(
            byte type, String name, byte operation, String key, String value, Errors error) {
        assertThat(alter(op(type, name, operation, key, value), op(TOPIC, "b", SET, "segment.ms", "1")))
                .containsExactly(error, Errors.NONE);
        assertThat(cluster.lastWritten).containsExactly(new ConfigRecord(TOPIC, "b", "segment.ms", "1"));
    }

    @Test
    void aResourceNamedTwiceIsRefusedOnce() {
        assertThat(alter(op(TOPIC, "a", SET, "segment.ms", "1"), op(TOPIC, "a", SET, "flush.ms", "1")))
                .containsExactly(Errors.INVALID_REQUEST);
        assertThat(cluster.lastWritten).isEmpty();
    }

    @Test
    void eachResourceNeedsItsPermission() {
        var request = request(
                op(TOPIC, "a", SET, "segment.ms", "1"),
                op(TOPIC, "b", SET, "segment.ms", "1"),
                op(BROKER, "", SET, "k", "v"));
        assertThat(alter(Asking.of(request).allowedOnly("a")))
                .containsExactly(Errors.NONE, Errors.TOPIC_AUTHORIZATION_FAILED, Errors.CLUSTER_AUTHORIZATION_FAILED);
        assertThat(cluster.lastWritten).hasSize(1);
    }

    @Test
    void validatingWritesNothing() {
        assertThat(alter(Asking.of(
                        request(op(TOPIC, "a", SET, "segment.ms", "1")).setValidateOnly(true))))
                .containsExactly(Errors.NONE);
        assertThat(cluster.lastWritten).isEmpty();
    }

    @Test
    void changingTheMinimumIsrClearsEligibleLeaders() {
        alter(op(TOPIC, "a", SET, "min.insync.replicas", "2"), op(BROKER, "", SET, "min.insync.replicas", "2"));
        assertThat(cluster.lastWritten)
                .contains(new ClearElrRecord("a"), new ClearElrRecord(ClearElrRecord.ALL_TOPICS));
    }

    @Test
    void straightAtTheControllerDirectoriesCanOnlyBeUncordoned() {
        cluster.write(new ConfigRecord(BROKER, "1", "cordoned.log.dirs", "/a,/b"));
        assertThat(alter(op(BROKER, "1", APPEND, "cordoned.log.dirs", "/c"))).containsExactly(Errors.INVALID_CONFIG);
        assertThat(alter(op(BROKER, "1", SUBTRACT, "cordoned.log.dirs", "/a"))).containsExactly(Errors.NONE);
        assertThat(cluster.image.configs().get(BROKER, "1", "cordoned.log.dirs"))
                .isEqualTo("/b");
    }

    @Test
    void theOlderApiDeletesWhatItDoesNotMention() {
        alter(op(TOPIC, "a", SET, "segment.ms", "1"));
        var resource = new AlterConfigsRequestData.AlterConfigsResource()
                .setResourceType(TOPIC)
                .setResourceName("a");
        resource.configs()
                .add(new AlterConfigsRequestData.AlterableConfig()
                        .setName("flush.ms")
                        .setValue("2"));
        var request = new AlterConfigsRequestData();
        request.resources().add(resource);
        cluster.commit(configs.replace(cluster.image, Asking.of(request)));
        assertThat(topic("a")).isEqualTo(Map.of("flush.ms", "2"));
    }

    @Test
    void aNewTopicsConfigsAreCheckedAndDescribed() {
        var fresh = new NewTopicConfigs(settings, policies);
        assertThat(fresh.records(cluster.image, "c", pairs("min.insync.replicas=2")))
                .containsExactly(new ConfigRecord(TOPIC, "c", "min.insync.replicas", "2"), new ClearElrRecord("c"));
        assertThatThrownBy(() -> fresh.records(cluster.image, "c", pairs("retention.ms=-1")))
                .isInstanceOf(PolicyViolationException.class);
        assertThatThrownBy(() -> fresh.records(cluster.image, "c", Collections.singletonMap("flush.ms", null)))
                .hasMessageContaining("has no value");

        assertThat(fresh.described(cluster.image, Map.of())).hasSize(37);
        alter(op(BROKER, "", SET, "log.retention.ms", "9"));
        assertThat(fresh.described(cluster.image, pairs("flush.ms=3")))
                .extracting(entry -> entry.name(), entry -> entry.value(), entry -> (int) entry.configSource())
                .hasSize(37)
                .contains(tuple("flush.ms", "3", 1), tuple("retention.ms", "9", 3), tuple("preallocate", "false", 5));
    }

    /** It takes a moment; a search of all the earlier names for each would take minutes. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void resourcesWithOneHashCodeAreToldApart() {
        AlterConfigsResource[] resources = IntStream.range(0, 1 << 17)
                .mapToObj(number -> new AlterConfigsResource().setResourceName(SampleRequests.collidingName(number)))
                .toArray(AlterConfigsResource[]::new);

        assertThat(alter(resources)).hasSize(resources.length).containsOnly(Errors.UNSUPPORTED_VERSION);
    }

    @Test
    void appendingToManyLongListsIsRefusedBeforeAnyIsParsed() {
        String key = "leader.replication.throttled.replicas";
        String list = "0:1,".repeat(7000) + "0:2";
        var appends = new AlterConfigsResource[RereadLimit.MAX_CHARACTERS / list.length() + 1];
        for (int i = 0; i < appends.length; i++) {
            cluster.write(new TopicRecord("t" + i, new UUID(2, i)), new ConfigRecord(TOPIC, "t" + i, key, list));
            appends[i] = op(TOPIC, "t" + i, ConfigChanges.APPEND, key, "1:1");
        }

        assertThatThrownBy(() -> alter(appends)).isInstanceOf(PolicyViolationException.class);
        assertThat(alter(op(TOPIC, "t0", ConfigChanges.APPEND, key, "1:1"))).containsExactly(Errors.NONE);
    }

    private Map<String, String> topic(String name) {
        return cluster.image.configs().of(TOPIC, name);
    }

    private List<Errors> alter(AlterConfigsResource... resources) {
        return alter(Asking.of(request(resources)));
    }

    private List<Errors> alter(Request<IncrementalAlterConfigsRequestData> request) {
        return cluster.commit(configs.incremental(cluster.image, request)).responses().stream()
                .map(result -> Errors.forCode(result.errorCode()))
                .toList();
    }

    private static IncrementalAlterConfigsRequestData request(AlterConfigsResource... resources) {
        var request = new IncrementalAlterConfigsRequestData();
        KeyedLists.fill(request.resources(), List.of(resources));
        return request;
    }

    private static AlterConfigsResource op(byte type, String name, byte operation, String key, String value) {
        var resource = new AlterConfigsResource().setResourceType(type).setResourceName(name);
        resource.configs()
                .add(new AlterableConfig()
                        .setName(key)
                        .setConfigOperation(operation)
                        .setValue(value));
        return resource;
    }
}
