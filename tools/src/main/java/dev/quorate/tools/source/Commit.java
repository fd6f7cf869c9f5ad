package dev.quorate.tools.source;

import dev.quorate.image.record.Origin;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became visible at once: one batch, or a whole transaction.
 *
 * @param origin null if no admin request caused it, or if the leader was Kafka's
 * @param controls Raft's own records
 */
public record Commit(
        Committed before, Committed after, @Nullable Origin origin, List<ControlRecord> controls) {
    /** That of its last record. */
    public long offset() {
        return after.endOffset() - 1;
    }
}
