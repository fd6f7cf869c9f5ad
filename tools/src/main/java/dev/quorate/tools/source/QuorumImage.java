package dev.quorate.tools.source;

import dev.quorate.node.role.Committed;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;

/** The metadata of a live quorum, for what controllers have no API to list. */
public final class QuorumImage {
    private QuorumImage() {}

    /** Holds every write that was acknowledged before the call. The client stays open. */
    public static Committed read(ClusterClient client, Terminal terminal) {
        return new QuorumSource(client).stateAt(LogPoint.END, terminal);
    }
}
