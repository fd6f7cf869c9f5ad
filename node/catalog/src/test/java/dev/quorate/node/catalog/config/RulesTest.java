package dev.quorate.node.catalog.config;

import static dev.quorate.node.foundation.settings.TestSettings.pairs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.TestSettings;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import kafka.server.ControllerConfigurationValidator;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

/** Gives random configs to our rules and to the validator in Kafka's controller, and expects the same error. */
class RulesTest {
    private static final NodeSettings SETTINGS =
            TestSettings.controller("remote.log.storage.system.enable=true", "group.share.max.delivery.count.limit=7");
    private static final ControllerConfigurationValidator KAFKA =
            new ControllerConfigurationValidator(new KafkaConfig(SETTINGS.raw().asMap()));

    private final Random random = new Random(1);
    private final Map<Errors, Integer> seen = new EnumMap<>(Errors.class);

    @Test
    void topicRulesAreKafkas() {
        var rules = new TopicRules(SETTINGS);
        List<String> numbers = List.of(
                "retention.ms",
                "retention.bytes",
                "local.retention.ms",
                "local.retention.bytes",
                "remote.copy.lag.ms",
                "remote.copy.lag.bytes",
                "min.compaction.lag.ms",
                "max.compaction.lag.ms");
        List<String> flags =
                List.of("remote.storage.enable", "remote.log.copy.disable", "remote.log.delete.on.disable");
        Map<String, String> before = Map.of();
        for (int i = 0; i < 1500; i++) {
            var changes = new HashMap<String, String>();
            for (int n = random.nextInt(3); n >= 0; n--) {
                switch (random.nextInt(8)) {
                    case 0 -> changes.put("cleanup.policy", any(List.of("", "delete", "compact", "delete,compact")));
                    case 1, 2 -> changes.put(any(flags), any(List.of("true", "false")));
                    case 3 -> changes.put(any(numbers), null);
                    default -> changes.put(any(numbers), any(List.of("-3", "-2", "-1", "0", "10", "20")));
                }
            }
            Map<String, String> old = before;
            Map<String, String> after = ConfigChanges.apply(old, changes);
            if (agree(ConfigResource.Type.TOPIC, old, after, () -> rules.check(MetadataImage.EMPTY, old, changes))) {
                before = after;
            }
        }
        assertThat(seen).containsOnlyKeys(Errors.NONE, Errors.INVALID_CONFIG);
    }

    @Test
    void groupRulesAreKafkas() {
        var rules = new GroupRules(SETTINGS);
        List<String> values = List.of(
                "0", "2", "3", "8", "21", "100", "4999", "5000", "15000", "15001", "45000", "60001", "true", "sticky",
                "__x", "a,a");
        for (String key : ConfigKeys.group().names()) {
            for (String value : values) {
                Map<String, String> configs = Map.of(key, value);
                agree(ConfigResource.Type.GROUP, Map.of(), configs, () -> rules.check(MetadataImage.EMPTY, configs));
            }
        }
        assertThat(seen).containsOnlyKeys(Errors.NONE, Errors.INVALID_CONFIG);
    }

    @Test
    void clientMetricsRulesAreKafkas() {
        List<String> values = List.of(
                "",
                "99",
                "100",
                "3600001",
                "client_id=a.*",
                "client_id=(",
                "other=a",
                "client_id=",
                "client_id=a=b",
                "a,,b");
        for (int i = 0; i < 300; i++) {
            var configs = new HashMap<String, String>();
            for (int n = random.nextInt(2); n >= 0; n--) {
                configs.put(any(List.of("interval.ms", "match", "match", "metrics", "nonsense")), any(values));
            }
            agree(ConfigResource.Type.CLIENT_METRICS, Map.of(), configs, () -> ClientMetricsRules.check(configs));
        }
        assertThat(seen).containsOnlyKeys(Errors.NONE, Errors.INVALID_CONFIG, Errors.INVALID_REQUEST);
    }

    @Test
    void aBrokerChecksScopeAndType() {
        BrokerRules.check("", pairs("log.retention.ms=1", "my.plugin.key=x"));
        BrokerRules.check(
                "1", pairs("listener.name.a.ssl.keystore.location=/k", "listener.name.a.plain.sasl.jaas.config=x"));
        assertThatThrownBy(() -> BrokerRules.check("1", pairs("node.id=2")))
                .hasMessageContaining("cannot change while");
        assertThatThrownBy(() -> BrokerRules.check("1", pairs("ssl.keystore.location=/k")))
                .hasMessageContaining("one listener at a time");
        assertThatThrownBy(() -> BrokerRules.check("", pairs("log.retention.ms=x")))
                .hasMessageContaining("whole number");
        assertThatThrownBy(() -> BrokerRules.check("", pairs("ssl.protocol=TLS")))
                .hasMessageContaining("no cluster-wide default");
    }

    private boolean agree(
            ConfigResource.Type type, Map<String, String> before, Map<String, String> after, Runnable ours) {
        Errors theirs = errorOf(() -> KAFKA.validate(new ConfigResource(type, "name"), after, before));
        assertThat(errorOf(ours)).as("from %s to %s", before, after).isEqualTo(theirs);
        seen.merge(theirs, 1, Integer::sum);
        return theirs == Errors.NONE;
    }

    private static Errors errorOf(Runnable check) {
        try {
            check.run();
            return Errors.NONE;
        } catch (ConfigException e) {
            return Errors.INVALID_CONFIG;
        } catch (ApiException e) {
            return Errors.forException(e);
        }
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
