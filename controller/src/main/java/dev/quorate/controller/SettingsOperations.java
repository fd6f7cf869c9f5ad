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
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Decision;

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
        operations.command(Apis.ALTER_CLIENT_QUOTAS, new AlterClientQuotas());
        var registrations = new ControllerRegistrations(settings.nodeId());
        operations.command(Apis.CONTROLLER_REGISTRATION, registrations::register);
        operations.command(Apis.UNREGISTER_CONTROLLER, registrations::unregister);
    }

    private static void mountConfigs(Operations operations, ControllerContext context) {
        var configs = new AlterConfigs(context.settings(), context.voters(), context.policies());
        operations.query(Apis.DESCRIBE_CONFIGS, new DescribeConfigs(context.settings()));
        operations.command(Apis.ALTER_CONFIGS, (head, request) -> configs.replace(head.image(), request));
        operations.handler(Apis.INCREMENTAL_ALTER_CONFIGS, call -> {
            if (call.sizeBytes() <= LARGEST_LOGGER_REQUEST && AlterConfigs.isOnlyForLoggers(call.data())) {
                call.reply(configs.alterLoggers(call));
            } else {
                operations.submit(call, (head, request) -> configs.incremental(head.image(), request));
            }
        });
    }

    private static void mountFeatures(Operations operations, ControllerContext context) {
        var update = new UpdateFeatures(context.settings(), context.voters());
        operations.handler(Apis.UPDATE_FEATURES, call -> {
            if (UpdateFeatures.raisesKraftVersion(call)) {
                new KraftUpgrade(operations, context.voters(), call).start(update);
            } else {
                operations.submit(call, update);
            }
        });
    }
}
