package dev.quorate.node.foundation.loop;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Durations since the start, in buckets that double from 62.5 microseconds to about 8 seconds. */
public final class LatencyHistogram {
    public static final int BUCKETS = 19;

    private static final long FIRST_BOUND_NANOS = 62_500;

    private final AtomicLongArray counts = new AtomicLongArray(BUCKETS);
    private final AtomicLong totalNanos = new AtomicLong();

    public void record(long nanos) {
        int bucket = Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos - 1) / FIRST_BOUND_NANOS);
        counts.incrementAndGet(Math.min(bucket, BUCKETS - 1));
        totalNanos.addAndGet(nanos);
    }

    /** The longest duration that falls into the bucket; infinite for the last. */
    public static double boundSeconds(int bucket) {
        return bucket == BUCKETS - 1 ? Double.POSITIVE_INFINITY : (FIRST_BOUND_NANOS << bucket) / 1e9;
    }

    public long count(int bucket) {
        return counts.get(bucket);
    }

    public long count() {
        long all = 0;
        for (int bucket = 0; bucket < BUCKETS; bucket++) {
            all += counts.get(bucket);
        }
        return all;
    }

    public double totalSeconds() {
        return totalNanos.get() / 1e9;
    }
}
