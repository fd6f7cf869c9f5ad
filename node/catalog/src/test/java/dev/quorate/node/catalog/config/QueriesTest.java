package dev.quorate.node.catalog.config;

import static dev.quorate.image.record.ConfigRecord.BROKER;
import static dev.quorate.image.record.ConfigRecord.CLIENT_METRICS;
import static dev.quorate.image.record.ConfigRecord.GROUP;
import static dev.quorate.image.record.ConfigRecord.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class QueriesTest {
    private final NodeSettings settings =
            TestSettings.controller("log.retention.hours=2", "ssl.key.password=hunter2", "vendor.token=hunter2");
    private final DescribeConfigs describe = new DescribeConfigs(settings);
    private MetadataImage image = MetadataImage.EMPTY.apply(
            List.of(new TopicRecord("a", new UUID(1, 1)), new TopicRecord("b", new UUID(1, 2))));

    @Test
    void aTopicInheritsFromTheStrongestLayer() {
        assertThat(entry(TOPIC, "a", "retention.ms").value()).isEqualTo("7200000");
        set(BROKER, "", "log.retention.ms", "3");
        assertThat(entry(TOPIC, "a", "retention.ms").value()).isEqualTo("3");
        set(BROKER, "1", "log.retention.ms", "4");
        set(TOPIC, "a", "retention.ms", " 05");
        assertThat(entry(TOPIC, "b", "retention.ms").value()).isEqualTo("4");
        assertThat(entry(TOPIC, "a", "retention.ms").synonyms())
                .extracting(synonym -> synonym.name(), synonym -> synonym.value(), synonym -> (int) synonym.source())
                .containsExactly(
                        tuple("retention.ms", "5", 1),
                        tuple("log.retention.ms", "4", 2),
                        tuple("log.retention.ms", "3", 3),
                        tuple("log.retention.hours", "2", 4),
                        tuple("log.retention.hours", "168", 5));
    }

    @Test
    void whatIsWorkedOutOnlyToBeLeftOutHasALimitToo() {
        DescribeConfigsRequestData request = request(BROKER, "1").setIncludeSynonyms(false);
        var resource = request.resources().get(0).setConfigurationKeys(List.of("none"));
        set(BROKER, "1", "log.cleanup.policy", "x".repeat(32_000));
        request.setResources(Collections.nCopies(100_000, resource));

        assertThatThrownBy(() -> describe.answer(image, Asking.of(request))).hasMessageContaining("too long");
    }

    @Test
    void longValuesCountAgainstTheSizeOfAnAnswer() {
        set(TOPIC, "a", "cleanup.policy", "x".repeat(32_000));
        DescribeConfigsRequestData request = request(TOPIC, "a");
        var resource = request.resources().get(0).setConfigurationKeys(List.of("cleanup.policy"));
        request.setResources(Collections.nCopies((int) (Runtime.getRuntime().maxMemory() / 4 / 32_000), resource));

        assertThatThrownBy(() -> result(Asking.of(request))).isInstanceOf(InvalidRequestException.class);
    }

    @Test
    void aStoredValueOfTheWrongTypeIsPassedOver() {
        var effective = new EffectiveConfigs(settings);
        set(BROKER, "", "min.insync.replicas", "2");
        set(BROKER, "1", "min.insync.replicas", "many");
        set(TOPIC, "a", "unclean.leader.election.enable", "TRUE");
        assertThat(effective.minInsyncReplicas(image, "a")).isEqualTo(2);
        assertThat(effective.uncleanElection(image, "a")).isTrue();
        assertThat(effective.uncleanElection(image, "b")).isFalse();
    }

    @Test
    void secretsAndUnknownKeysAreListedWithoutTheirValues() {
        set(BROKER, "1", "listener.name.x.plain.sasl.jaas.config", "hunter2");
        set(BROKER, "", "plugin.key", "hunter2");
        assertThat(entry(BROKER, "1", "listener.name.x.plain.sasl.jaas.config").isSensitive())
                .isTrue();
        assertThat(entry(BROKER, "1", "node.id").value()).isEqualTo("1");
        assertThat(result(Asking.of(request(BROKER, "1"))).toString())
                .contains("vendor.token", "ssl.key.password")
                .doesNotContain("hunter2");
        assertThat(result(Asking.of(request(BROKER, ""))).configs())
                .extracting(DescribeConfigsResourceResult::name, DescribeConfigsResourceResult::value)
                .containsExactly(tuple("plugin.key", null));
    }

    @Test
    void eachResourceFailsByItself() {
        assertThat(error(Asking.of(request(TOPIC, "c")))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(error(Asking.of(request(TOPIC, "a b")))).isEqualTo(Errors.INVALID_TOPIC_EXCEPTION);
        assertThat(error(Asking.of(request(BROKER, "2")))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(error(Asking.of(request(GROUP, "")))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(error(Asking.of(request(TOPIC, "c")).allowedOnly("a"))).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED);
        assertThat(error(Asking.of(request(GROUP, "g")).allowedOnly("a"))).isEqualTo(Errors.GROUP_AUTHORIZATION_FAILED);
        assertThat(error(Asking.of(request(BROKER, "1")).allowedOnly("a")))
                .isEqualTo(Errors.CLUSTER_AUTHORIZATION_FAILED);
    }

    @Test
    void aListingShowsOnlyWhatTheCallerMayDescribe() {
        set(GROUP, "g", "share.isolation.level", "read_committed");
        set(CLIENT_METRICS, "m", "metrics", "x");
        var request = Asking.of(new ListConfigResourcesRequestData());
        assertThat(listed(request)).containsExactlyInAnyOrder("a", "b", "g", "m");
        assertThat(listed(request.allowedOnly("b"))).containsExactlyInAnyOrder("b", "m");
        assertThat(listed(request.atVersion(0))).containsExactly("m");
    }

    @Test
    void quotaFiltersMatchByNameDefaultOrType() {
        var ann = new QuotaEntity.Part("user", "ann");
        image = image.apply(List.of(
                new ClientQuotaRecord(new QuotaEntity(List.of(ann)), "k", 1, false),
                new ClientQuotaRecord(
                        new QuotaEntity(List.of(ann, new QuotaEntity.Part("client-id", "c"))), "k", 2, false),
                new ClientQuotaRecord(QuotaEntity.of("user", null), "k", 3, false),
                new ClientQuotaRecord(QuotaEntity.of("ip", "127.0.0.1"), "k", 4, false)));
        assertThat(quotas(false, DescribeClientQuotas.MATCH_NAME, "ann")).containsExactlyInAnyOrder(1.0, 2.0);
        assertThat(quotas(true, DescribeClientQuotas.MATCH_NAME, "ann")).containsExactly(1.0);
        assertThat(quotas(true, DescribeClientQuotas.MATCH_NAME, "bob")).isEmpty();
        assertThat(quotas(false, DescribeClientQuotas.MATCH_DEFAULT, null)).containsExactly(3.0);
        assertThat(quotas(true, DescribeClientQuotas.MATCH_ANY, null)).containsExactlyInAnyOrder(1.0, 3.0);
        assertThatThrownBy(() -> quotas(true, DescribeClientQuotas.MATCH_ANY, "ann"))
                .isInstanceOf(InvalidRequestException.class);
    }

    @Test
    void logLevelsChangeAllTogetherOrNotAtAll() {
        var levels = new HashMap<>(Map.of("root", "INFO", "dev.quorate", "INFO"));
        var loggers = new Loggers(1, List.of(new LogLevels() {
            @Override
            public Map<String, String> all() {
                return levels;
            }

            @Override
            public void set(String logger, String level) {
                levels.put(logger, level);
            }
        }));
        var resource = new IncrementalAlterConfigsRequestData.AlterConfigsResource().setResourceName("1");
        resource.configs()
                .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                        .setName("root")
                        .setValue("WARN"));
        var second = new IncrementalAlterConfigsRequestData.AlterableConfig()
                .setName("dev.quorate")
                .setValue("LOUD");
        resource.configs().add(second);
        assertThatThrownBy(() -> loggers.alter(resource, false)).hasMessageContaining("no log level");
        second.setValue("DEBUG");
        loggers.alter(resource, true);
        assertThat(levels.values()).containsOnly("INFO");
        loggers.alter(resource, false);
        assertThat(loggers.levels("1")).isEqualTo(Map.of("root", "WARN", "dev.quorate", "DEBUG"));
    }

    private List<Double> quotas(boolean strict, byte matchType, String name) {
        var filter = new DescribeClientQuotasRequestData()
                .setStrict(strict)
                .setComponents(List.of(new ComponentData()
                        .setEntityType("user")
                        .setMatchType(matchType)
                        .setMatch(name)));
        return DescribeClientQuotas.describe(image, filter).entries().stream()
                .map(entry -> entry.values().get(0).value())
                .toList();
    }

    private List<String> listed(Asking<ListConfigResourcesRequestData> request) {
        return new ListConfigResources()
                .answer(image, request).configResources().stream()
                        .map(resource -> resource.resourceName())
                        .toList();
    }

    private void set(byte type, String resource, String key, String value) {
        image = image.apply(new ConfigRecord(type, resource, key, value));
    }

    private DescribeConfigsResourceResult entry(byte type, String resource, String key) {
        DescribeConfigsRequestData request = request(type, resource);
        request.resources().get(0).setConfigurationKeys(List.of(key));
        List<DescribeConfigsResourceResult> entries = result(Asking.of(request)).configs();
        assertThat(entries).hasSize(1);
        return entries.get(0);
    }

    private Errors error(Asking<DescribeConfigsRequestData> request) {
        return Errors.forCode(result(request).errorCode());
    }

    private DescribeConfigsResult result(Asking<DescribeConfigsRequestData> request) {
        return describe.answer(image, request).results().get(0);
    }

    private static DescribeConfigsRequestData request(byte type, String name) {
        return new DescribeConfigsRequestData()
                .setIncludeSynonyms(true)
                .setResources(List.of(
                        new DescribeConfigsResource().setResourceType(type).setResourceName(name)));
    }
}
