package dev.quorate.tools.backup;

import dev.quorate.node.role.Committed;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's whole metadata at one point of its log.
 *
 * @param nodeId whose directory it was read from, or {@link #LIVE_QUORUM}
 * @param damage why that directory may have lacked its newest records, or null
 */
public record Backup(
        String clusterId,
        int nodeId,
        long takenAtMs,
        @Nullable String damage,
        Committed state) {
    public static final int LIVE_QUORUM = -1;
}
