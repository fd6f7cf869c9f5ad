package dev.quorate.node.net;

import dev.quorate.node.rpc.Router;
import dev.quorate.node.settings.Listener;

/** What the connections of one listener have in common. */
record OpenListener(Listener settings, Router router, int maxConnections) {
    String name() {
        return settings.name();
    }
}
