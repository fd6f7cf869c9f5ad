package dev.quorate.server;

import dev.quorate.storage.StorageException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a server whose node has failed opens its directory again or gives up.
 *
 * <p>Only damage to the files is worth a new start. Opening a directory sets damaged files aside and keeps the node from
 * voting until it has copied what it lost from the leader. Any other failure, such as a sync that the disk refused or a
 * broken rule of Raft, needs an operator, and a node that restarted itself would hide it.
 */
public final class ReopenRule {
    private static final Logger LOG = LoggerFactory.getLogger(ReopenRule.class);

    /** Damage that comes back sooner than this is not being repaired, and the node would reopen without end. */
    private static final long SHORTEST_RUN_AFTER_REOPENING_MS = 1_000;

    private long notBeforeMs = Long.MIN_VALUE;

    /** Call it once for each failure of a node that had started. A node that fails to start is never reopened. */
    public boolean reopensAfter(Throwable failure, long monotonicMs) {
        if (!(failure instanceof StorageException damage)
                || damage.kind() != StorageException.Kind.DAMAGED
                || monotonicMs < notBeforeMs) {
            return false;
        }
        LOG.error("{}. Opening the directory again to repair it.", damage.getMessage());
        notBeforeMs = monotonicMs + SHORTEST_RUN_AFTER_REOPENING_MS;
        return true;
    }
}
