package dev.quorate.tools.recover;

import dev.quorate.node.replica.Committed;

/**
 * A cluster's whole metadata at one point of its log.
 *
 * @param nodeId whose directory it was read from, or {@link #LIVE_QUORUM}
 */
public record Backup(String clusterId, int nodeId, long takenAtMs, Committed state) {
    public static final int LIVE_QUORUM = -1;
}
