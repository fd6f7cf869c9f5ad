package dev.quorate.node.rpc;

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

    /** How the principals of this listener's callers are written into an Envelope, and read from one. */
    default KafkaPrincipalSerde principalSerde(String listenerName) {
        return DefaultPrincipalSerde.INSTANCE;
    }
}
