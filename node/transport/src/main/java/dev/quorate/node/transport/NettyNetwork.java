package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.foundation.settings.ConnectionSettings;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.DefaultPrincipalSerde;
import dev.quorate.node.protocol.IdleConnection;
import dev.quorate.node.protocol.Network;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.transport.security.Credentials;
import dev.quorate.node.transport.security.DialSecurity;
import dev.quorate.node.transport.security.ListenerSecurity;
import java.security.Security;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;
import org.apache.kafka.common.security.auth.SecurityProtocol;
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
     * @param credentials not asked for anything before the first connection
     * @param onFault told of whatever a task or an outcome's consumer throws, and of any {@link Error} in a handler
     */
    public static NettyNetwork forNode(NodeSettings settings, Credentials credentials, Consumer<Throwable> onFault) {
        boolean plain = settings.listeners().controllerProtocol() == SecurityProtocol.PLAINTEXT;
        DialSecurity security = plain ? null : DialSecurity.ofNode(settings, credentials);
        var loop = new NettyLoop("quorate-raft", Transport.fastest(), onFault);
        ConnectionSettings connections = settings.connections();
        var dialer = new Dialer(
                loop,
                connections.setupTimeoutMs(),
                SocketBuffers.of(connections),
                "quorate-" + settings.nodeId(),
                security);
        var listeners = new Listeners(settings, loop);
        var network = new NettyNetwork(loop, dialer, listeners);
        try {
            listeners.secure(credentials);
        } catch (RuntimeException e) {
            network.close();
            throw e;
        }
        return network;
    }

    /** The network of a tool, which only connects. The settings are those of a Kafka client. */
    public static NettyNetwork forClient(Map<String, String> settings, String clientId) {
        var raw = new RawSettings(settings);
        long setupTimeoutMs = raw.longValue("socket.connection.setup.timeout.ms", 10_000, 1);
        SecurityProtocol protocol = protocolOf(raw);
        DialSecurity security = protocol == SecurityProtocol.PLAINTEXT ? null : DialSecurity.ofClient(protocol, raw);
        var loop = new NettyLoop(
                "quorate-client",
                Transport.NIO,
                fault -> LoggerFactory.getLogger(NettyNetwork.class).error("A network task failed.", fault));
        return new NettyNetwork(
                loop,
                new Dialer(
                        loop,
                        setupTimeoutMs,
                        SocketBuffers.SYSTEM,
                        raw.text("client.id").orElse(clientId),
                        security),
                null);
    }

    private static SecurityProtocol protocolOf(RawSettings raw) {
        String key = "security.protocol";
        try {
            return SecurityProtocol.forName(raw.text(key).orElse("PLAINTEXT"));
        } catch (IllegalArgumentException e) {
            throw raw.invalid(key, "Use PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.");
        }
    }

    /**
     * Stops the JVM from remembering names, so that a peer which comes back at a new address is found at once. It
     * affects the whole process and must precede its first look-up, so it is for a {@code main} method to call.
     */
    public static void disableNameCache() {
        for (String property : List.of("networkaddress.cache.ttl", "networkaddress.cache.negative.ttl")) {
            // Setting one makes the JDK search every jar for a logger, so the launcher has them set already.
            if (!"0".equals(Security.getProperty(property))) {
                Security.setProperty(property, "0");
            }
        }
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
        return new OutboundConnection(dialer, new HostPort(host, port), host);
    }

    @Override
    public Connection connect(String host, String address, int port) {
        return new OutboundConnection(dialer, new HostPort(host, port), address);
    }

    @Override
    public IdleConnection connectIdle(String address, int port, long timeoutMs, Consumer<IdleConnection.Event> events) {
        return new IdleSocket(dialer, Objects.requireNonNull(HostResolver.literal(address)), port, timeoutMs, events);
    }

    @Override
    public CompletableFuture<List<String>> resolve(String host) {
        return dialer.resolve(host).handle((found, failure) -> {
            List<String> addresses = new ArrayList<>();
            if (found != null) {
                found.forEach(address -> addresses.add(address.getHostAddress()));
            }
            return addresses;
        });
    }

    @Override
    public KafkaPrincipalSerde principalSerde(String listenerName) {
        ListenerSecurity security = listeners == null ? null : listeners.securityOf(listenerName);
        return security == null ? DefaultPrincipalSerde.INSTANCE : security.principalSerde();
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
