package dev.quorate.node.protocol.leader;

/** Kinds of traffic that have connections of their own, so that one never queues behind another. */
public enum TrafficClass {
    /** Registration and heartbeats. */
    LIFECYCLE(1),
    /** Small requests that a node makes for itself, and that a client may be waiting on. */
    CONTROL(2),
    /** Clients' requests. Its width bounds how many of one broker's writes can share a group commit. */
    FORWARDING(32);

    private final int maxConnections;

    TrafficClass(int maxConnections) {
        this.maxConnections = maxConnections;
    }

    int maxConnections() {
        return maxConnections;
    }
}
