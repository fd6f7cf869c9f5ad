package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves configs as this node sees them. What topics inherit is kept until a broker config changes. */
public final class EffectiveConfigs {
    public static final String MIN_INSYNC_REPLICAS = "min.insync.replicas";
    private static final String UNCLEAN_ELECTION = "unclean.leader.election.enable";

    private final String nodeName;
    private final Map<String, String> file;
    private volatile @Nullable TopicDefaults defaults;

    private record TopicDefaults(
            BrokerLayers layers, Map<String, EffectiveConfig> byName, List<EffectiveConfig> listed) {}

    public EffectiveConfigs(NodeSettings settings) {
        this.nodeName = Integer.toString(settings.nodeId());
        this.file = settings.raw().asMap();
    }

    /** At least 1, and not yet capped at a partition's replica count. */
    public int minInsyncReplicas(MetadataImage image, String topic) {
        return (int) Math.max(1, topicNumber(image, overridesOf(image, topic), MIN_INSYNC_REPLICAS));
    }

    public boolean uncleanElection(MetadataImage image, String topic) {
        return topicValue(image, overridesOf(image, topic), UNCLEAN_ELECTION).equals("true");
    }

    /** Every key of a topic with these overrides. With none, the same list until a broker config changes. */
    public List<EffectiveConfig> ofTopic(MetadataImage image, Map<String, String> overrides) {
        TopicDefaults inherited = defaults(image);
        return overrides.isEmpty()
                ? inherited.listed
                : overlay(inherited.byName.values(), overrides, ConfigSource.TOPIC);
    }

    List<EffectiveConfig> of(ConfigKeys keys, MetadataImage image, Map<String, String> overrides, ConfigSource source) {
        Map<String, EffectiveConfig> inherited = inherited(keys, layers(image));
        if (source == ConfigSource.GROUP) {
            inherited.replaceAll((name, config) -> config.withOwnDefaultAsCandidate());
        }
        return overlay(inherited.values(), overrides, source);
    }

    /** In canonical form. An override that is not of the key's type counts for nothing. */
    String topicValue(MetadataImage image, Map<String, String> overrides, String name) {
        EffectiveConfig inherited =
                Objects.requireNonNull(defaults(image).byName.get(name));
        String override = overrides.get(name);
        String own = override == null ? null : inherited.key().type().canonical(override);
        return own != null ? own : Objects.requireNonNull(inherited.value());
    }

    long topicNumber(MetadataImage image, Map<String, String> overrides, String name) {
        return Long.parseLong(topicValue(image, overrides, name));
    }

    BrokerLayers layers(MetadataImage image) {
        return new BrokerLayers(
                image.configs().of(ConfigRecord.BROKER, nodeName),
                image.configs().of(ConfigRecord.BROKER, ConfigRecord.CLUSTER_DEFAULT),
                file);
    }

    String nodeName() {
        return nodeName;
    }

    private static Map<String, String> overridesOf(MetadataImage image, String topic) {
        return image.configs().of(ConfigRecord.TOPIC, topic);
    }

    // Images share what has not changed. Comparing the contents would cost each topic of a request all broker configs.
    @SuppressWarnings("ReferenceEquality")
    private TopicDefaults defaults(MetadataImage image) {
        BrokerLayers layers = layers(image);
        TopicDefaults known = defaults;
        if (known == null
                || known.layers.cluster() != layers.cluster()
                || known.layers.thisNode() != layers.thisNode()) {
            Map<String, EffectiveConfig> byName = inherited(ConfigKeys.topic(), layers);
            known = new TopicDefaults(
                    layers, byName, List.copyOf(overlay(byName.values(), Map.of(), ConfigSource.TOPIC)));
            defaults = known;
        }
        return known;
    }

    private static Map<String, EffectiveConfig> inherited(ConfigKeys keys, BrokerLayers layers) {
        var byName = new LinkedHashMap<String, EffectiveConfig>();
        for (ConfigKey key : keys.all()) {
            byName.put(key.name(), layers.inherited(key));
        }
        return byName;
    }

    private static List<EffectiveConfig> overlay(
            Collection<EffectiveConfig> inherited, Map<String, String> overrides, ConfigSource source) {
        var all = new ArrayList<EffectiveConfig>(inherited.size());
        for (EffectiveConfig config : inherited) {
            String override = overrides.get(config.key().name());
            if (override != null) {
                all.add(config.overriddenBy(override, source));
            } else if (!config.key().isInternal()) {
                all.add(config);
            }
        }
        return all;
    }
}
