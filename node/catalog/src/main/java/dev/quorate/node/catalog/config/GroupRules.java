package dev.quorate.node.catalog.config;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.foundation.settings.key.ValueType;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.errors.InvalidConfigurationException;

/** Checks a group's configs against their types, and against the bounds that broker configs put on them. */
public final class GroupRules {
    private static final String ASSIGNOR = "streams.assignor.name";
    private static final String RACK_TAGS = "streams.rack.aware.assignment.tags";
    private static final String DEAD_LETTER_TOPIC = "errors.deadletterqueue.topic.name";

    private final EffectiveConfigs effective;

    public GroupRules(NodeSettings settings) {
        this.effective = new EffectiveConfigs(settings);
    }

    public void check(MetadataImage image, Map<String, String> configs) {
        BrokerLayers layers = effective.layers(image);
        for (var config : configs.entrySet()) {
            ConfigErrors.requireAccepted(ConfigKeys.group(), "group", config.getKey(), config.getValue());
            checkBounds(layers, config.getKey(), config.getValue().trim());
        }
        for (String protocol : List.of("consumer", "share", "streams")) {
            String session = protocol + ".session.timeout.ms";
            String heartbeat = protocol + ".heartbeat.interval.ms";
            if (number(layers, configs, session) <= number(layers, configs, heartbeat)) {
                throw new InvalidConfigurationException(session + " would not be above " + heartbeat + ". Raise it.");
            }
        }
        List<String> tags = ValueType.items(configs.getOrDefault(RACK_TAGS, ""));
        if (new HashSet<>(tags).size() < tags.size()) {
            throw new InvalidConfigurationException(RACK_TAGS + " repeats a tag. Name each one once.");
        }
        if (configs.getOrDefault(DEAD_LETTER_TOPIC, "").trim().startsWith("__")) {
            throw new InvalidConfigurationException(
                    DEAD_LETTER_TOPIC + " starts with '__', which marks internal topics. Choose another name.");
        }
        String assignor = configs.get(ASSIGNOR);
        if (assignor != null) {
            checkAssignor(layers, assignor.trim());
        }
    }

    /** The bounds of {@code share.x} are the broker's {@code group.share.min.x} and {@code group.share.max.x}. */
    private static void checkBounds(BrokerLayers layers, String name, String value) {
        int dot = name.indexOf('.');
        String subject = name.substring(dot).replace(".num.", ".");
        for (String side : List.of("min", "max")) {
            String boundKey = "group." + name.substring(0, dot + 1) + side + subject;
            if (ConfigKeys.broker().find(boundKey) != null) {
                long bound = Long.parseLong(
                        Objects.requireNonNull(layers.broker(boundKey).value()));
                if (side.equals("min") ? Long.parseLong(value) < bound : Long.parseLong(value) > bound) {
                    throw new InvalidConfigurationException(name + " cannot be " + value + ", because " + boundKey
                            + " is " + bound + ". Stay within that bound.");
                }
            }
        }
    }

    private static void checkAssignor(BrokerLayers layers, String assignor) {
        String offered =
                Objects.requireNonNull(layers.broker("group.streams.assignors").value());
        // An assignor given by class name goes by a short name that only its class, on the brokers, knows.
        boolean hasPlugins = offered.contains(".");
        if (!hasPlugins && !ValueType.items(offered).contains(assignor)) {
            throw new InvalidConfigurationException(
                    ASSIGNOR + " cannot be " + ConfigErrors.quote(assignor) + ". Use one of " + offered + ".");
        }
    }

    private static long number(BrokerLayers layers, Map<String, String> configs, String name) {
        String value = configs.getOrDefault(
                name, layers.inherited(ConfigKeys.group().get(name)).value());
        return Long.parseLong(Objects.requireNonNull(value).trim());
    }
}
