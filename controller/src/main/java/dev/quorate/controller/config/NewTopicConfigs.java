package dev.quorate.controller.config;

import dev.quorate.controller.decision.Policies;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.catalog.config.ConfigSource;
import dev.quorate.node.catalog.config.EffectiveConfig;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.foundation.settings.NodeSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.jspecify.annotations.Nullable;

/** The configs of a topic that is being created. For the state loop only. */
public final class NewTopicConfigs {
    private static final Comparator<CreatableTopicConfigs> BY_NAME = Comparator.comparing(CreatableTopicConfigs::name);

    private final ConfigEditor editor;
    private final EffectiveConfigs effective;
    private List<EffectiveConfig> inherited = List.of();
    private List<CreatableTopicConfigs> inheritedEntries = List.of();

    public NewTopicConfigs(NodeSettings settings, Policies policies) {
        this.editor = new ConfigEditor(settings, policies);
        this.effective = new EffectiveConfigs(settings);
    }

    /** The records that follow the topic's own. Throws an API exception if the values or the policy forbid them. */
    public List<MetadataRecord> records(MetadataImage image, String topic, Map<String, @Nullable String> configs) {
        if (configs.isEmpty()) {
            return List.of();
        }
        for (var config : configs.entrySet()) {
            if (config.getValue() == null) {
                throw new InvalidConfigurationException(
                        ConfigErrors.quote(config.getKey()) + " has no value. Give it one, or leave it out.");
            }
        }
        var edit = new ConfigEdit(ConfigRecord.TOPIC, topic, configs, ConfigEdit.Others.KEPT);
        editor.checkValues(image, edit, Map.of(), configs);
        editor.askPolicy(edit, configs);
        var records = new ArrayList<MetadataRecord>(configs.size() + 1);
        ConfigEditor.addRecords(image, edit, configs, records);
        return records;
    }

    /** Every config that the topic will have, for the reply. Replies share the entries, so they must not be changed. */
    public List<CreatableTopicConfigs> described(MetadataImage image, Map<String, @Nullable String> configs) {
        List<EffectiveConfig> current = effective.ofTopic(image, Map.of());
        if (!current.equals(inherited)) {
            inherited = current;
            inheritedEntries = current.stream()
                    .map(config -> fill(new EncodedConfig(), config.key().name(), config.value(), config.source()))
                    .sorted(BY_NAME)
                    .toList();
        }
        if (configs.isEmpty()) {
            return inheritedEntries;
        }
        var entries = new ArrayList<>(inheritedEntries);
        for (var config : configs.entrySet()) {
            var own = fill(new CreatableTopicConfigs(), config.getKey(), config.getValue(), ConfigSource.TOPIC);
            int index = Collections.binarySearch(entries, own, BY_NAME);
            if (index < 0) {
                entries.add(-index - 1, own);
            } else {
                entries.set(index, own);
            }
        }
        return entries;
    }

    private static CreatableTopicConfigs fill(
            CreatableTopicConfigs entry, String name, @Nullable String value, ConfigSource source) {
        return entry.setName(name).setValue(value).setConfigSource(source.wireId());
    }
}
