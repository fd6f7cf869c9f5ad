package dev.quorate.node.transport;

import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.ListenerSettings;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.transport.security.Credentials;
import dev.quorate.node.transport.security.ListenerSecurity;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/** A node's listeners: those of the controller on the Raft loop, and those for clients on a loop of their own. */
final class Listeners implements AutoCloseable {
    private final NodeSettings settings;
    private final NettyLoop raftLoop;
    private final Limits limits;
    private final Map<String, ListenerSecurity> security = new ConcurrentHashMap<>();
    private @Nullable SocketServer forController;
    private @Nullable SocketServer forClients;
    private boolean closed;

    Listeners(NodeSettings settings, NettyLoop raftLoop) {
        this.settings = settings;
        this.raftLoop = raftLoop;
        ListenerSettings listeners = settings.listeners();
        int loops =
                listeners.forController().isEmpty() || listeners.forClients().isEmpty() ? 1 : 2;
        limits = Limits.of(settings.connections(), Runtime.getRuntime().maxMemory(), loops);
    }

    /** Checks the security settings of every listener, so that a bad one stops the start before any port opens. */
    void secure(Credentials credentials) {
        for (Listener listener : settings.listeners().all()) {
            if (listener.protocol() != SecurityProtocol.PLAINTEXT
                    || settings.raw().forListener(listener.name()).containsKey("principal.builder.class")) {
                security.put(listener.name(), new ListenerSecurity(listener, settings, credentials));
            }
        }
    }

    @Nullable
    ListenerSecurity securityOf(String name) {
        return security.get(name);
    }

    int open(String name, Router router) {
        Listener listener = named(name);
        var own = new RawSettings(settings.raw().forListener(name));
        int maxConnections =
                settings.raw().intValue(RawSettings.prefixOf(name) + "max.connections", Integer.MAX_VALUE, 0);
        var open = new OpenListener(listener, securityOf(name), router, maxConnections);
        return serverOf(listener).listen(open, own.intValue("max.connection.creation.rate", Integer.MAX_VALUE, 0));
    }

    private Listener named(String name) {
        for (Listener listener : settings.listeners().all()) {
            if (listener.name().equals(name)) {
                return listener;
            }
        }
        throw new IllegalArgumentException("No listener is named " + name);
    }

    private synchronized SocketServer serverOf(Listener listener) {
        if (closed) {
            throw new IllegalStateException("The network is closed.");
        }
        if (listener.isController()) {
            if (forController == null) {
                forController = new SocketServer(raftLoop, settings.connections(), limits);
            }
            return forController;
        }
        if (forClients == null) {
            forClients = new SocketServer(
                    new NettyLoop("quorate-clients", raftLoop.transport(), raftLoop::fail),
                    settings.connections(),
                    limits);
        }
        return forClients;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (forController != null) {
            forController.close();
        }
        if (forClients != null) {
            forClients.close();
            forClients.loop.close();
        }
        for (ListenerSecurity each : security.values()) {
            each.close();
        }
    }
}
