package dev.quorate.node.catalog.config;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import dev.quorate.node.foundation.settings.key.ValueType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterConfigsResource;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData.AlterableConfig;
import org.jspecify.annotations.Nullable;

/** Changes to one resource's configs, as a map from key to new value in which null deletes. */
public final class ConfigChanges {
    public static final byte SET = 0;
    public static final byte DELETE = 1;
    public static final byte APPEND = 2;
    public static final byte SUBTRACT = 3;

    private ConfigChanges() {}

    /** What the operations make of {@code before}. Of several on one key, the last counts. */
    public static Map<String, @Nullable String> of(AlterConfigsResource resource, Map<String, String> before) {
        Map<String, AlterableConfig> operations = new LinkedHashMap<>();
        for (var config : resource.configs()) {
            operations.put(config.name(), config);
        }
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        for (var config : operations.values()) {
            String name = config.name();
            byte operation = config.configOperation();
            switch (operation) {
                case SET -> changes.put(name, config.value());
                case DELETE -> changes.put(name, null);
                case APPEND, SUBTRACT -> {
                    List<String> items = currentItems(resource.resourceType(), name, before);
                    changes.put(name, edited(items, operation, config.value()));
                }
                default ->
                    throw new InvalidRequestException(
                            "There is no config operation " + operation + ". Use set, delete, append or subtract.");
            }
        }
        return changes;
    }

    /** The values that a whole-resource replacement states. */
    public static Map<String, @Nullable String> of(AlterConfigsRequestData.AlterConfigsResource resource) {
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        for (var config : resource.configs()) {
            changes.put(config.name(), config.value());
        }
        return changes;
    }

    public static Map<String, String> apply(Map<String, String> before, Map<String, @Nullable String> changes) {
        var after = new LinkedHashMap<>(before);
        after.putAll(changes);
        after.values().removeIf(Objects::isNull);
        return after;
    }

    private static List<String> currentItems(byte type, String name, Map<String, String> before) {
        ConfigKey key = keysOf(type).find(name);
        if (key == null || key.type() != ValueType.LIST) {
            throw new InvalidConfigurationException(
                    ConfigErrors.quote(name) + " is not a list, so it has no items to add or remove. Set it instead.");
        }
        String current = before.containsKey(name) ? before.get(name) : key.defaultValue();
        var items =
                new ArrayList<>(List.of(Objects.requireNonNullElse(current, "").split(",", -1)));
        items.removeAll(List.of(""));
        return items;
    }

    private static String edited(List<String> items, byte operation, @Nullable String operand) {
        if (operand == null) {
            throw new InvalidRequestException("Appending or subtracting needs a value. Give the items.");
        }
        // Both lists may have thousands of items, so neither is searched for each item of the other.
        Map<String, Integer> mentions = new LinkedHashMap<>();
        for (String item : operand.split(",", 0)) {
            mentions.merge(item, 1, Integer::sum);
        }
        var edited = new ArrayList<String>();
        for (String item : items) {
            if (operation == APPEND) {
                mentions.remove(item);
                edited.add(item);
            } else if (mentions.merge(item, -1, Integer::sum) < 0) {
                edited.add(item);
            }
        }
        if (operation == APPEND) {
            edited.addAll(mentions.keySet());
        }
        return String.join(",", edited);
    }

    private static ConfigKeys keysOf(byte type) {
        return switch (type) {
            case ConfigRecord.TOPIC -> ConfigKeys.topic();
            case ConfigRecord.GROUP -> ConfigKeys.group();
            case ConfigRecord.CLIENT_METRICS -> ConfigKeys.clientMetrics();
            default -> ConfigKeys.broker();
        };
    }
}
