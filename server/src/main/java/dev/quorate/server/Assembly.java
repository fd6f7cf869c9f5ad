package dev.quorate.server;

import dev.quorate.broker.Broker;
import dev.quorate.controller.Controller;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.Roles;
import dev.quorate.node.replica.NodeRuntime;
import dev.quorate.node.role.Node;
import dev.quorate.node.role.Platform;
import dev.quorate.node.role.Role;
import java.util.ArrayList;
import java.util.List;

/** Puts together the node that some settings describe, on a real platform or a simulated one. */
public final class Assembly {
    private Assembly() {}

    /** Refuses directories that are not this node's to use, and then locks and recovers the metadata directory. */
    public static NodeRuntime open(NodeSettings settings, Platform platform) {
        if (servesClients(settings)) {
            Broker.checkDirectories(platform.disk(), settings);
        }
        return NodeRuntime.open(settings, platform);
    }

    /**
     * The roles that {@code process.roles} names, in the order in which they start. They stop in reverse, so a broker
     * can still ask the controller in its own process for a controlled shutdown.
     */
    public static List<Role> roles(Node node) {
        List<Role> roles = new ArrayList<>();
        if (node.settings().roles().isController()) {
            roles.add(new Controller(node));
        }
        if (servesClients(node.settings())) {
            roles.add(new Broker(node));
        }
        return roles;
    }

    /** True of a broker and of an observer. */
    static boolean servesClients(NodeSettings settings) {
        return settings.roles() != Roles.CONTROLLER;
    }
}
