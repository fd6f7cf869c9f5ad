package dev.quorate.node.catalog.recovery;

import dev.quorate.raft.LogPosition;

/**
 * A stretch of one earlier log, with both ends included. Offset and epoch must each lie within it: Raft's order, which
 * goes by epoch first, holds only within one history.
 */
public record LogSpan(LogPosition first, LogPosition last) {
    public boolean contains(LogPosition position) {
        return containsOffset(position.endOffset())
                && position.epoch() >= first.epoch()
                && position.epoch() <= last.epoch();
    }

    boolean containsOffset(long endOffset) {
        return endOffset >= first.endOffset() && endOffset <= last.endOffset();
    }
}
