package dev.quorate.tools.source;

import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.Origin;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.ControlRecord;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became visible at once: one batch, or a whole transaction.
 *
 * @param origin null if no admin request caused it, or if the leader was Kafka's
 * @param controls Raft's own records
 * @param fenceCauses by broker id, for the brokers that it fences, unless the leader was Kafka's
 */
public record Commit(
        Committed before,
        Committed after,
        @Nullable Origin origin,
        List<ControlRecord> controls,
        Map<Integer, FenceCause> fenceCauses) {
    /** That of its last record. */
    public long offset() {
        return after.endOffset() - 1;
    }
}
