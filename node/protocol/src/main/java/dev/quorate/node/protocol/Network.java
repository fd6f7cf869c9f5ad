package dev.quorate.node.protocol;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;

/** How a node reaches others and is reached. */
public interface Network {
    /** Opens the listener of this name from the node's settings, and returns the port that it bound. */
    int listen(String listenerName, Router router);

    /**
     * A connection to a controller listener, secured as the node's first controller listener is. It dials on first
     * use, and again after each failure.
     */
    Connection connect(String host, int port);

    /** As {@link #connect(String, int)}, to one address that {@link #resolve} gave. Certificates must name the host. */
    default Connection connect(String host, String address, int port) {
        return connect(address, port);
    }

    /**
     * Connects to an address that {@link #resolve} gave, and says nothing. For the Raft loop, which also gets the events,
     * though never inside this call.
     */
    IdleConnection connectIdle(String address, int port, long timeoutMs, Consumer<IdleConnection.Event> events);

    /** The host's addresses, which are none if it does not resolve. It completes on any thread, and never fails. */
    default CompletableFuture<List<String>> resolve(String host) {
        return CompletableFuture.completedFuture(List.of(host));
    }

    /** How the principals of this listener's callers are written into an Envelope, and read from one. */
    default KafkaPrincipalSerde principalSerde(String listenerName) {
        return DefaultPrincipalSerde.INSTANCE;
    }
}
