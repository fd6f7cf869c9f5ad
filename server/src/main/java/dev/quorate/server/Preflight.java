package dev.quorate.server;

import dev.quorate.broker.lifecycle.StoredMessagesCheck;
import dev.quorate.image.MetadataImage;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.ControllerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Plugins;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.node.transport.security.Credentials;
import dev.quorate.storage.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.policy.AlterConfigPolicy;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Tries the steps at which a start could fail, without writing a file or binding a port. */
public final class Preflight {
    private Preflight() {}

    /** Throws if this node would serve clients from directories that hold a Kafka broker's messages. */
    public static void refuseStoredMessages(Disk disk, NodeSettings settings, List<Path> directories) {
        if (Assembly.servesClients(settings)) {
            directories.forEach(directory -> StoredMessagesCheck.refuseIfPresent(disk, directory));
        }
    }

    /** Each step loads key stores, logins or a plug-in as a start does, and throws what the start would throw. */
    public static List<Runnable> loadingSteps(NodeSettings settings) {
        List<Runnable> steps = new ArrayList<>();
        steps.add(() -> NettyNetwork.forNode(
                        settings, Credentials.of(() -> MetadataImage.EMPTY, () -> false), fault -> {})
                .close());
        if (!settings.authorizer().isStandard()) {
            steps.add(() -> loadPlugin(settings, AuthorizerSettings.CLASS_NAME, Authorizer.class));
        }
        if (settings.roles().isController()) {
            steps.add(() -> loadPlugin(settings, ControllerSettings.CREATE_TOPIC_POLICY, CreateTopicPolicy.class));
            steps.add(() -> loadPlugin(settings, ControllerSettings.ALTER_CONFIG_POLICY, AlterConfigPolicy.class));
        }
        return steps;
    }

    private static void loadPlugin(NodeSettings settings, String key, Class<? extends AutoCloseable> type) {
        Plugins.load(settings.raw(), key, type).ifPresent(plugin -> Utils.closeQuietly(plugin, key));
    }
}
