package dev.quorate.node.rpc;

/** How a node reaches others and is reached. */
public interface Network {
    /** Opens the listener of this name from the node's settings, and returns the port that it bound. */
    int listen(String listenerName, Router router);

    /**
     * A connection to a controller listener, secured as the node's first controller listener is. It dials on first
     * use, and again after each failure.
     */
    Connection connect(String host, int port);
}
