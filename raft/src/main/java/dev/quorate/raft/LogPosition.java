package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * The end of some prefix of the log. It also names the snapshot of that prefix. The order is Raft's "more up to date".
 *
 * @param endOffset exclusive
 * @param epoch of the last record before {@code endOffset}
 */
public record LogPosition(long endOffset, int epoch) implements Comparable<LogPosition> {
    /** The end of an empty log, and the name of the checkpoint that formatting writes. */
    public static final LogPosition ZERO = new LogPosition(0, 0);

    @Override
    public int compareTo(LogPosition other) {
        return epoch != other.epoch ? Integer.compare(epoch, other.epoch) : Long.compare(endOffset, other.endOffset);
    }

    // Written out, because the generated methods cost a cold JVM tens of milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LogPosition that && compareTo(that) == 0;
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(endOffset) + epoch;
    }
}
