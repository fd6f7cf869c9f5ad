package dev.quorate.node.net;

import dev.quorate.node.rpc.Router;
import dev.quorate.node.security.ListenerSecurity;
import dev.quorate.node.settings.Listener;
import org.jspecify.annotations.Nullable;

/**
 * What the connections of one listener have in common.
 *
 * @param security null if every peer is anonymous, so that such a node loads none of that code
 */
record OpenListener(Listener settings, @Nullable ListenerSecurity security, Router router, int maxConnections) {
    String name() {
        return settings.name();
    }
}
