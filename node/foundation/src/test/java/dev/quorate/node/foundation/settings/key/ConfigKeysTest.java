package dev.quorate.node.foundation.settings.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.coordinator.group.GroupConfig;
import org.apache.kafka.server.config.ConfigSynonym;
import org.apache.kafka.server.config.DynamicBrokerConfig;
import org.apache.kafka.server.config.DynamicConfig;
import org.apache.kafka.server.config.ServerTopicConfigSynonyms;
import org.apache.kafka.server.metrics.ClientMetricsConfigs;
import org.apache.kafka.storage.internals.log.LogConfig;
import org.junit.jupiter.api.Test;

/** Holds our tables to the definitions in Kafka's own jars. */
class ConfigKeysTest {
    private static final List<String> PROBES =
            List.of((" |x|TRUE| false |0.5|1.5|NaN|1e3|+1|007|-131073|-131072|-3|-2|-1|0|1|2|3|4|9"
                            + "|10|17|18|22|23|99|100|999|1000|524287|524288|1048575|1048576|2147483639|2147483640|2147483648"
                            + "|9223372036854775807|9223372036854775808|delete|compact, delete|delete,delete|delete,|Delete|zstd"
                            + "|none|producer|required|CreateTime|*|*,0:1|0:1, 2:3|0:1,|0:|a:1|latest|earliest|by_duration:PT1H"
                            + "|by_duration:-PT1H|by_duration:|read_committed")
                    .split("\\|", -1));

    @Test
    void topicKeys() {
        assertSame(ConfigKeys.topic(), LogConfig.configKeys());
        for (ConfigKey key : ConfigKeys.topic().all()) {
            assertThat(key.inheritsFrom())
                    .isEqualTo(
                            ServerTopicConfigSynonyms.ALL_TOPIC_CONFIG_SYNONYMS
                                    .getOrDefault(key.name(), List.of())
                                    .stream()
                                    .map(ConfigSynonym::name)
                                    .toList());
        }
    }

    @Test
    void groupKeys() {
        assertSame(ConfigKeys.group(), GroupConfig.CONFIG_DEF.configKeys());
        for (ConfigKey key : ConfigKeys.group().all()) {
            assertThat(key.inheritsFrom().stream().findFirst()).isEqualTo(GroupConfig.brokerSynonym(key.name()));
        }
    }

    @Test
    void clientMetricsKeys() {
        assertSame(ConfigKeys.clientMetrics(), ClientMetricsConfigs.configDef().configKeys());
    }

    @Test
    void brokerKeys() {
        var theirs = new HashMap<>(KafkaConfig.configDef().configKeys());
        theirs.putAll(DynamicConfig.Broker.configKeys());
        assertSame(ConfigKeys.broker(), theirs);
        for (ConfigKey key : ConfigKeys.broker().all()) {
            assertThat(key.scope() != ConfigKey.Scope.READ_ONLY)
                    .as(key.name())
                    .isEqualTo(DynamicBrokerConfig.ALL_DYNAMIC_CONFIGS.contains(key.name()));
        }
    }

    private static void assertSame(ConfigKeys ours, Map<String, ConfigDef.ConfigKey> theirs) {
        assertThat(ours.names()).containsExactlyElementsOf(new TreeMap<>(theirs).keySet());
        var differences = new ArrayList<String>();
        for (ConfigDef.ConfigKey their : theirs.values()) {
            ConfigKey key = ours.get(their.name);
            assertThat(key.type().name()).as(their.name).isEqualTo(their.type.name());
            assertThat(key.isInternal()).as(their.name).isEqualTo(their.internalConfig);
            assertThat(key.defaultValue())
                    .as(their.name)
                    .isEqualTo(their.hasDefault() ? ConfigDef.convertToString(their.defaultValue, their.type) : null);
            // Only a broker can tell whether a class is on its class path.
            if (key.scope() != ConfigKey.Scope.READ_ONLY && key.type() != ValueType.CLASS) {
                PROBES.stream()
                        .filter(probe -> key.accepts(probe) != accepts(their, probe))
                        .forEach(probe -> differences.add(their.name + "=" + probe));
            }
        }
        assertThat(differences).isEmpty();
    }

    private static boolean accepts(ConfigDef.ConfigKey key, String value) {
        try {
            new ConfigDef().define(key).parse(Map.of(key.name, value));
            return true;
        } catch (ConfigException e) {
            return false;
        }
    }
}
