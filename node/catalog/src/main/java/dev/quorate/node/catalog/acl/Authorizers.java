package dev.quorate.node.catalog.acl;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.protocol.auth.Permissions;
import java.util.concurrent.Executor;
import org.apache.kafka.common.errors.SecurityDisabledException;

/** Chooses the authorizer that {@code authorizer.class.name} asks for. */
public final class Authorizers {
    private Authorizers() {}

    /**
     * Starts the node's authorizer.
     *
     * @param raftLoop serves the controller listeners, and must never wait for a plug-in
     * @throws SettingsException if a plug-in cannot be loaded or started
     */
    public static NodeAuthorizer open(NodeSettings settings, String clusterId, Clock clock, Executor raftLoop) {
        AuthorizerSettings chosen = settings.authorizer();
        if (chosen.className().isEmpty()) {
            return (caller, api, version) -> Permissions.ALL;
        }
        return chosen.isStandard()
                ? new ImageAuthorizer(chosen, new DenialLog(clock))
                : PluginAuthorizer.start(settings, clusterId, clock, raftLoop);
    }

    /** Refuses an ACL request on a node that has no authorizer. */
    public static void requireOne(AuthorizerSettings settings) {
        if (settings.className().isEmpty()) {
            throw new SecurityDisabledException("This node has no authorizer, so it keeps no ACLs. Set "
                    + AuthorizerSettings.CLASS_NAME + "=" + AuthorizerSettings.STANDARD + " on every node.");
        }
    }
}
