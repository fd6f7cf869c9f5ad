package dev.quorate.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The newest batches, in memory, so that the state loop and every fetcher that keeps up never read the disk. */
final class TailCache {
    /** What the heap spends on a batch besides its bytes. */
    private static final int OVERHEAD = 56;

    private @Nullable RecordBatch[] ring = new RecordBatch[64];
    private int head;
    private int count;
    private long bytes;

    void add(RecordBatch batch) {
        if (count == ring.length) {
            @Nullable RecordBatch[] larger = new RecordBatch[count * 2];
            for (int i = 0; i < count; i++) {
                larger[i] = get(i);
            }
            ring = larger;
            head = 0;
        }
        ring[slot(count++)] = batch;
        bytes += batch.sizeInBytes() + OVERHEAD;
    }

    /** Whether everything from this offset to the end of the log is here. */
    boolean covers(long offset) {
        return count > 0 && get(0).baseOffset() <= offset;
    }

    /** From the batch that holds {@code from}, those that end by {@code to}: all that fit, or one. */
    List<RecordBatch> read(long from, long to, long maxBytes) {
        List<RecordBatch> batches = new ArrayList<>();
        long total = 0;
        for (int i = indexOf(from); i < count && get(i).endOffset() <= to; i++) {
            total += get(i).sizeInBytes();
            if (total > maxBytes && !batches.isEmpty()) {
                break;
            }
            batches.add(get(i));
        }
        return batches;
    }

    /** Drops the batch that holds this offset and all after it. */
    void truncateTo(long offset) {
        while (count > 0 && get(count - 1).endOffset() > offset) {
            release(--count);
        }
    }

    /** Drops the oldest batches until at most {@code maxBytes} remain, but none that ends after {@code limit}. */
    void evict(long maxBytes, long limit) {
        while (bytes > maxBytes && get(0).endOffset() <= limit) {
            release(0);
            head = slot(1);
            count--;
        }
    }

    private void release(int index) {
        bytes -= get(index).sizeInBytes() + OVERHEAD;
        ring[slot(index)] = null;
    }

    /** Searches from the end, where nearly every reader is. The older batches have long left the processor's cache. */
    private int indexOf(long offset) {
        int low = 0;
        int high = count;
        for (int stride = 1; stride <= high; stride *= 2) {
            int probe = high - stride;
            if (get(probe).endOffset() <= offset) {
                low = probe + 1;
                break;
            }
            high = probe;
        }
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle).endOffset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private RecordBatch get(int index) {
        return Objects.requireNonNull(ring[slot(index)]);
    }

    private int slot(int index) {
        return (head + index) & (ring.length - 1);
    }
}
