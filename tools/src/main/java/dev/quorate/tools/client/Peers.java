package dev.quorate.tools.client;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Connection;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.transport.NettyNetwork;
import dev.quorate.raft.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.ApiMessage;

/** One connection to each address that a tool talks to. */
final class Peers implements AutoCloseable {
    private final NettyNetwork network;
    private final Map<HostPort, Connection> connections = new ConcurrentHashMap<>();
    /** The name behind each address that {@link #nodesBehind} has found, which certificates must carry. */
    private final Map<HostPort, String> names = new ConcurrentHashMap<>();

    public Peers(Map<String, String> settings) {
        network = NettyNetwork.forClient(settings, settings.getOrDefault("client.id", "quorate-tool"));
    }

    /**
     * The addresses of a name that stands for several nodes, as a headless service's does, and otherwise none. A
     * connection to the name itself reaches only the first that accepts, which may know nothing or hang.
     */
    CompletableFuture<List<HostPort>> nodesBehind(HostPort name) {
        return network.resolve(name.host()).thenApply(addresses -> {
            List<HostPort> nodes = new ArrayList<>();
            if (!Endpoint.areOneNode(addresses)) {
                for (String address : addresses) {
                    HostPort node = new HostPort(address, name.port());
                    names.putIfAbsent(node, name.host());
                    nodes.add(node);
                }
            }
            return nodes;
        });
    }

    <Q extends ApiMessage, R extends ApiMessage> CompletableFuture<Outcome<R>> send(
            HostPort address, Api<Q, R> api, Connection.Versioned<Q> request, long timeoutMs) {
        Connection connection = connections.computeIfAbsent(
                address,
                unused -> network.connect(names.getOrDefault(address, address.host()), address.host(), address.port()));
        var outcome = new CompletableFuture<Outcome<R>>();
        connection.send(api, request, timeoutMs, outcome::complete);
        return outcome;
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
