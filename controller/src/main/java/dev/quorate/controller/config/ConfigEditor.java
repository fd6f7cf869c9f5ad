package dev.quorate.controller.config;

import dev.quorate.controller.decision.Policies;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ClearElrRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.config.ClientMetricsRules;
import dev.quorate.node.catalog.config.ConfigChanges;
import dev.quorate.node.catalog.config.ConfigErrors;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.catalog.config.GroupRules;
import dev.quorate.node.catalog.config.TopicRules;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.UnknownServerException;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps that every change of configs takes: checking the values, asking the policy, and making the records. */
final class ConfigEditor {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigEditor.class);

    private final TopicRules topicRules;
    private final GroupRules groupRules;
    private final Optional<AlterConfigPolicy> policy;

    ConfigEditor(NodeSettings settings, Policies policies) {
        this.topicRules = new TopicRules(settings);
        this.groupRules = new GroupRules(settings);
        this.policy = policies.alterConfig();
    }

    void checkValues(
            MetadataImage image, ConfigEdit edit, Map<String, String> before, Map<String, @Nullable String> changes) {
        for (var change : changes.entrySet()) {
            String value = change.getValue();
            if (value != null && value.length() > Short.MAX_VALUE) {
                throw new InvalidConfigurationException("The value of " + ConfigErrors.quote(change.getKey())
                        + " is too long. Keep it within " + Short.MAX_VALUE + " characters.");
            }
        }
        switch (edit.type()) {
            case ConfigRecord.TOPIC -> {
                ConfigErrors.requireName(edit.name(), "topic");
                ConfigErrors.requireLegalTopicName(edit.name());
                topicRules.check(image, before, changes);
            }
            case ConfigRecord.GROUP -> {
                ConfigErrors.requireName(edit.name(), "group");
                groupRules.check(image, ConfigChanges.apply(before, changes));
            }
            case ConfigRecord.CLIENT_METRICS -> {
                ConfigErrors.requireName(edit.name(), "subscription");
                ClientMetricsRules.check(ConfigChanges.apply(before, changes));
            }
            default -> ElrRules.checkBrokerChanges(image, edit.name(), changes);
        }
    }

    void askPolicy(ConfigEdit edit, Map<String, @Nullable String> explicitChanges) {
        if (policy.isEmpty()) {
            return;
        }
        var resource = new ConfigResource(ConfigResource.Type.forId(edit.type()), edit.name());
        try {
            policy.get().validate(new AlterConfigPolicy.RequestMetadata(resource, new HashMap<>(explicitChanges)));
        } catch (ApiException e) {
            throw e;
        } catch (ConfigException e) {
            throw new InvalidConfigurationException(e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The class in {} failed", ControllerSettings.ALTER_CONFIG_POLICY, e);
            throw new UnknownServerException("The config policy failed. See the controller's log.");
        }
    }

    static void addRecords(
            MetadataImage image, ConfigEdit edit, Map<String, @Nullable String> changes, List<MetadataRecord> records) {
        for (var change : changes.entrySet()) {
            records.add(new ConfigRecord(edit.type(), edit.name(), change.getKey(), change.getValue()));
        }
        if (changes.containsKey(EffectiveConfigs.MIN_INSYNC_REPLICAS) && ElrRules.isOn(image)) {
            records.add(
                    new ClearElrRecord(edit.type() == ConfigRecord.TOPIC ? edit.name() : ClearElrRecord.ALL_TOPICS));
        }
    }
}
