package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.transport.security.ListenerSecurity;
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
