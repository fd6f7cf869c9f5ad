package dev.quorate.storage;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part of the log that is in files: an unbroken run of segments, and the epochs in it. */
final class Segments {
    /** Sound batches, and the damage that ended them early, if any did. */
    record Read(List<RecordBatch> batches, @Nullable Damage damage) {
        /** Damage further on is the next read's concern. */
        List<RecordBatch> orThrow() {
            if (damage != null && batches.isEmpty()) {
                throw damage.toException();
            }
            return batches;
        }
    }

    final LeaderEpochs epochs = new LeaderEpochs();
    private final List<Segment> run = new ArrayList<>();

    /** Oldest first. */
    List<Segment> all() {
        return run;
    }

    boolean isEmpty() {
        return run.isEmpty();
    }

    Segment first() {
        return run.get(0);
    }

    Segment last() {
        return run.get(run.size() - 1);
    }

    void add(Segment segment) {
        Invariant.check(isEmpty() || last().endOffset() == segment.baseOffset, "segments leave no gap");
        run.add(segment);
    }

    /** Adds an empty segment. Its name is made durable, or a power cut could take the file with its synced batches. */
    void start(Layout layout, long baseOffset) {
        add(new Segment(baseOffset, layout.disk.open(layout.segment(baseOffset), Disk.Access.OVERWRITE), 0));
        layout.disk.syncDirectory(layout.folder);
    }

    Segment removeFirst() {
        Segment removed = run.remove(0);
        epochs.forgetBefore(removed.endOffset());
        return removed;
    }

    Segment removeLast() {
        return run.remove(run.size() - 1);
    }

    long sizeInBytes() {
        long total = 0;
        for (Segment segment : run) {
            total += segment.size();
        }
        return total;
    }

    Segment holding(long offset) {
        for (int i = run.size() - 1; i >= 0; i--) {
            if (run.get(i).baseOffset <= offset) {
                return run.get(i);
            }
        }
        throw new IllegalArgumentException("Offset " + offset + " is before the start of the log");
    }

    /** From the batch that holds {@code from}, those of one segment that end by {@code to}: all that fit, or one. */
    Read read(long from, long to, int maxBytes) {
        List<RecordBatch> batches = new ArrayList<>();
        Segment segment = holding(from);
        if (from >= segment.endOffset()) {
            return new Read(batches, null);
        }
        BatchScanner scanner = segment.scanFrom(from, maxBytes);
        long bytes = 0;
        while (scanner.next() && scanner.endOffset() <= to) {
            if (scanner.epoch() != epochs.at(scanner.baseOffset())) {
                return new Read(batches, scanner.damageHere(LeaderEpochs.CHANGED));
            }
            if (scanner.endOffset() > from) {
                bytes += scanner.size();
                if (bytes > maxBytes && !batches.isEmpty()) {
                    break;
                }
                batches.add(scanner.copy());
            }
        }
        return new Read(batches, scanner.damage());
    }

    void close() {
        for (Segment segment : run) {
            segment.file.close();
        }
    }
}
