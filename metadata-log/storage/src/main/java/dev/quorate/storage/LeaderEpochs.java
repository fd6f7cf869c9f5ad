package dev.quorate.storage;

import dev.quorate.raft.LogPosition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where each epoch starts in the log. */
final class LeaderEpochs {
    /** The epoch before a log whose beginning has been deleted. */
    static final int UNKNOWN = -1;

    static final String CHANGED = "a batch's epoch is not the one that was written";

    private record Start(int epoch, long offset) {}

    private final List<Start> starts = new ArrayList<>();
    private int last = UNKNOWN;

    /** Forgets everything but what precedes the log: its snapshot, or {@link LogPosition#ZERO}, if that is known. */
    void restart(@Nullable LogPosition before) {
        starts.clear();
        last = UNKNOWN;
        if (before != null) {
            add(before.epoch(), before.endOffset() - 1);
        }
    }

    void add(int epoch, long offset) {
        if (epoch != last) {
            starts.add(new Start(epoch, offset));
            last = epoch;
        }
    }

    LeaderEpochs copy() {
        LeaderEpochs copy = new LeaderEpochs();
        copy.starts.addAll(starts);
        copy.last = last;
        return copy;
    }

    int last() {
        return last;
    }

    /**
     * What is wrong with the batch's epoch after one of {@code previous}, or null. No checksum covers an epoch, but
     * each opens with a LeaderChange record and with nothing else, so a flipped bit shows.
     */
    static @Nullable String misfit(RecordBatch batch, int previous) {
        boolean opens = ControlCodec.startsWith(batch, ControlCodec.LEADER_CHANGE);
        if (previous == UNKNOWN || (opens ? batch.epoch() > previous : batch.epoch() == previous)) {
            return null;
        }
        return (opens ? "a leader change" : "a batch") + " of epoch " + batch.epoch() + " follows epoch " + previous;
    }

    /** The epoch of the record at this offset, which must be below the log's end. */
    int at(long offset) {
        int low = 0;
        int high = starts.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (starts.get(middle).offset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == 0 ? UNKNOWN : starts.get(low - 1).epoch();
    }

    /** The greatest epoch up to this one, and where it ends. Nearly every caller asks for the last. */
    @Nullable
    LogPosition endOf(int epoch, long logEnd) {
        long end = logEnd;
        for (int i = starts.size() - 1; i >= 0; i--) {
            Start start = starts.get(i);
            if (start.epoch() <= epoch) {
                return new LogPosition(end, start.epoch());
            }
            end = start.offset();
        }
        return null;
    }

    void truncateTo(long endOffset) {
        while (!starts.isEmpty() && starts.get(starts.size() - 1).offset() >= endOffset) {
            starts.remove(starts.size() - 1);
        }
        last = starts.isEmpty() ? UNKNOWN : starts.get(starts.size() - 1).epoch();
    }

    /** Keeps the epoch of the record just before the new start. */
    void forgetBefore(long startOffset) {
        int stale = 0;
        while (stale + 1 < starts.size() && starts.get(stale + 1).offset() < startOffset) {
            stale++;
        }
        starts.subList(0, stale).clear();
    }
}
