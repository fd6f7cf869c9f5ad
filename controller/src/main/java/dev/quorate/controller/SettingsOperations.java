package dev.quorate.controller;

import dev.quorate.controller.config.AlterConfigs;
import dev.quorate.controller.decision.Operations;
import dev.quorate.controller.feature.Bootstrap;
import dev.quorate.controller.feature.ControllerRegistrations;
import dev.quorate.controller.feature.KraftUpgrade;
import dev.quorate.controller.feature.UpdateFeatures;
import dev.quorate.controller.quota.AlterClientQuotas;
import dev.quorate.node.catalog.config.DescribeConfigs;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.Access;
import dev.quorate.node.protocol.Apis;
import dev.quorate.node.role.Decision;
import org.apache.kafka.common.acl.AclOperation;

/** Mounts the decisions on configs, quotas, features and controller registrations. */
final class SettingsOperations {
    /** Anything larger is not parsed on the network thread just to see whether a standby may answer it. */
    private static final int LARGEST_LOGGER_REQUEST = 16 * 1024;

    private SettingsOperations() {}

    static void mount(Operations operations, ControllerContext context) {
        NodeSettings settings = context.settings();
        var bootstrap =
                new Bootstrap(context.bootstrapRecords(), settings.controller().minInsyncReplicas());
        operations.onActivation(head -> Decision.of(bootstrap.run(head), true));
        mountConfigs(operations, context);
        mountFeatures(operations, context);
        operations.command(
                Apis.ALTER_CLIENT_QUOTAS, Access.onCluster(AclOperation.ALTER_CONFIGS), new AlterClientQuotas());
        var registrations = new ControllerRegistrations(settings.nodeId());
        operations.command(
                Apis.CONTROLLER_REGISTRATION, Access.onCluster(AclOperation.CLUSTER_ACTION), registrations::register);
        operations.command(Apis.UNREGISTER_CONTROLLER, Access.onCluster(AclOperation.ALTER), registrations::unregister);
    }

    private static void mountConfigs(Operations operations, ControllerContext context) {
        var configs = new AlterConfigs(context.settings(), context.voters(), context.policies());
        operations.query(Apis.DESCRIBE_CONFIGS, Access.PER_RESOURCE, new DescribeConfigs(context.settings()));
        operations.command(
                Apis.ALTER_CONFIGS, Access.PER_RESOURCE, (head, request) -> configs.replace(head.image(), request));
        operations.handler(Apis.INCREMENTAL_ALTER_CONFIGS, Access.PER_RESOURCE, call -> {
            if (call.sizeBytes() <= LARGEST_LOGGER_REQUEST && AlterConfigs.isOnlyForLoggers(call.data())) {
                call.reply(configs.alterLoggers(call));
            } else {
                operations.submit(call, (head, request) -> configs.incremental(head.image(), request));
            }
        });
    }

    private static void mountFeatures(Operations operations, ControllerContext context) {
        var update = new UpdateFeatures(context.settings(), context.voters());
        operations.handler(Apis.UPDATE_FEATURES, Access.onCluster(AclOperation.ALTER), call -> {
            if (UpdateFeatures.raisesKraftVersion(call)) {
                new KraftUpgrade(operations, context.voters(), call).start(update);
            } else {
                operations.submit(call, update);
            }
        });
    }
}
