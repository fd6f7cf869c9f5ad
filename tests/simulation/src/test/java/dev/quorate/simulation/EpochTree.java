package dev.quorate.simulation;

import dev.quorate.raft.LogPosition;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Where each epoch's leader began to append. Raft's log matching makes this a description of every log there has been:
 * a log that ends at some position is the path from there to the root.
 */
final class EpochTree {
    private final TreeMap<Integer, LogPosition> starts = new TreeMap<>();

    /** Returns false if the epoch has had a leader before. */
    boolean add(int epoch, LogPosition start) {
        return starts.putIfAbsent(epoch, start) == null;
    }

    /** The first so many offsets of the log that ends at {@code end}. */
    LogPosition prefix(LogPosition end, long length) {
        int epoch = end.epoch();
        while (epoch > 0 && starts.get(epoch).endOffset() >= length) {
            epoch = starts.get(epoch).epoch();
        }
        return new LogPosition(length, epoch);
    }

    boolean contains(LogPosition end, LogPosition part) {
        return part.endOffset() <= end.endOffset()
                && prefix(end, part.endOffset()).equals(part);
    }

    NavigableMap<Integer, LogPosition> startsAfter(int epoch) {
        return starts.tailMap(epoch, false);
    }
}
