package dev.quorate.node.net;

import dev.quorate.image.MetadataImage;
import dev.quorate.node.loop.Loop;
import dev.quorate.node.rpc.Connection;
import dev.quorate.node.rpc.Network;
import dev.quorate.node.rpc.Router;
import dev.quorate.node.settings.HostPort;
import dev.quorate.node.settings.Listener;
import dev.quorate.node.settings.NodeSettings;
import dev.quorate.node.settings.RawSettings;
import dev.quorate.node.settings.SettingsException;
import java.security.Security;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The real network. Controller listeners and all outbound connections share one event loop, which is also the node's
 * Raft loop, so that a Fetch is read, served and answered without a hand-off. Listeners for clients get a second loop.
 */
public final class NettyNetwork implements Network, AutoCloseable {
    private final NettyLoop loop;
    private final Dialer dialer;
    private final @Nullable Listeners listeners;

    private NettyNetwork(NettyLoop loop, Dialer dialer, @Nullable Listeners listeners) {
        this.loop = loop;
        this.dialer = dialer;
        this.listeners = listeners;
    }

    /**
     * The network of a node.
     *
     * @param credentials the image that logins are checked against; not asked until someone logs in
     * @param onFault told of whatever a task or an outcome's consumer throws, and of any {@link Error} in a handler
     */
    public static NettyNetwork forNode(
            NodeSettings settings, Supplier<MetadataImage> credentials, Consumer<Throwable> onFault) {
        requirePlaintext(settings.listeners().controllerProtocol().name);
        for (Listener listener : settings.listeners().all()) {
            requirePlaintext(listener.protocol().name);
        }
        var loop = new NettyLoop("quorate-raft", onFault);
        var dialer = new Dialer(
                loop,
                settings.connections().setupTimeoutMs(),
                SocketBuffers.of(settings.connections()),
                "quorate-" + settings.nodeId());
        return new NettyNetwork(loop, dialer, new Listeners(settings, loop));
    }

    /** The network of a tool, which only connects. The settings are those of a Kafka client. */
    public static NettyNetwork forClient(Map<String, String> settings, String clientId) {
        var raw = new RawSettings(settings);
        long connectTimeoutMs = raw.longValue("socket.connection.setup.timeout.ms", 10_000, 1);
        requirePlaintext(raw.text("security.protocol").orElse("PLAINTEXT"));
        var loop = new NettyLoop(
                "quorate-client",
                fault -> LoggerFactory.getLogger(NettyNetwork.class).error("A network task failed.", fault));
        return new NettyNetwork(
                loop,
                new Dialer(
                        loop,
                        connectTimeoutMs,
                        SocketBuffers.SYSTEM,
                        raw.text("client.id").orElse(clientId)),
                null);
    }

    private static void requirePlaintext(String protocol) {
        if (!protocol.equalsIgnoreCase("PLAINTEXT")) {
            throw new SettingsException("The security protocol " + protocol + " is not implemented. Use PLAINTEXT.");
        }
    }

    /**
     * Stops the JVM from remembering names, so that a peer which comes back at a new address is found at once. It
     * affects the whole process and must precede its first look-up, so it is for a {@code main} method to call.
     */
    public static void disableNameCache() {
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
    }

    /** The loop on which outcomes are reported and controller listeners' handlers are called. */
    public Loop loop() {
        return loop;
    }

    @Override
    public int listen(String listenerName, Router router) {
        return Objects.requireNonNull(listeners, "A client has no listeners.").open(listenerName, router);
    }

    @Override
    public Connection connect(String host, int port) {
        return new OutboundConnection(dialer, new HostPort(host, port));
    }

    @Override
    public void close() {
        if (listeners != null) {
            listeners.close();
        }
        loop.close();
        dialer.close();
    }
}
