package dev.quorate.simulation;

/** What the controllers meet on the way to a broker's listener. The broker's own connections do not pass here. */
final class SimulatedListener {
    enum Firewall {
        NONE,
        DROPS,
        REJECTS,
        DROPS_NEW,
        REJECTS_NEW;

        boolean stopsOpenConnections() {
            return this == DROPS || this == REJECTS;
        }

        boolean rejects() {
            return this == REJECTS || this == REJECTS_NEW;
        }
    }

    Firewall firewall = Firewall.NONE;

    /** A proxy on the broker's host accepts every connection, and closes it if it finds no broker behind it. */
    boolean hasProxy;

    /** The kernel then ignores attempts to connect. */
    boolean backlogIsFull;
}
