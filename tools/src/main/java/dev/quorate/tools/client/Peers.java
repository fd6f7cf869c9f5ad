package dev.quorate.tools.client;

import dev.quorate.node.net.NettyNetwork;
import dev.quorate.node.rpc.Api;
import dev.quorate.node.rpc.Connection;
import dev.quorate.node.rpc.Outcome;
import dev.quorate.node.settings.HostPort;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;

/** One connection to each address that a tool talks to. */
final class Peers implements AutoCloseable {
    private final NettyNetwork network;
    private final Map<HostPort, Connection> connections = new ConcurrentHashMap<>();

    Peers(Map<String, String> settings) {
        network = NettyNetwork.forClient(settings, settings.getOrDefault("client.id", "quorate-tool"));
    }

    <Q extends ApiMessage, R extends ApiMessage> void send(
            HostPort address,
            Api<Q, R> api,
            Connection.Versioned<Q> request,
            long timeoutMs,
            Consumer<Outcome<R>> whenDone) {
        Connection connection = connections.get(address);
        if (connection == null) {
            connection = network.connect(address.host(), address.port());
            connections.put(address, connection);
        }
        connection.send(api, request, timeoutMs, whenDone);
    }

    /** Abandons what is outstanding there, so that the next request does not queue behind it. */
    void disconnect(HostPort address) {
        Connection connection = connections.remove(address);
        if (connection != null) {
            connection.close();
        }
    }

    @Override
    public void close() {
        network.close();
    }
}
