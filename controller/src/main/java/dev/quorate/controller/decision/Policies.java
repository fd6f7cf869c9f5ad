package dev.quorate.controller.decision;

import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Plugins;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** A controller's policy plug-ins. There is one instance of each, since a policy may keep state or own threads. */
public record Policies(Optional<CreateTopicPolicy> createTopic, Optional<AlterConfigPolicy> alterConfig)
        implements AutoCloseable {

    public static Policies load(NodeSettings settings) {
        var createTopic = Plugins.load(settings.raw(), ControllerSettings.CREATE_TOPIC_POLICY, CreateTopicPolicy.class);
        try {
            return new Policies(
                    createTopic,
                    Plugins.load(settings.raw(), ControllerSettings.ALTER_CONFIG_POLICY, AlterConfigPolicy.class));
        } catch (RuntimeException e) {
            new Policies(createTopic, Optional.empty()).close();
            throw e;
        }
    }

    @Override
    public void close() {
        Utils.closeQuietly(createTopic.orElse(null), ControllerSettings.CREATE_TOPIC_POLICY);
        Utils.closeQuietly(alterConfig.orElse(null), ControllerSettings.ALTER_CONFIG_POLICY);
    }
}
