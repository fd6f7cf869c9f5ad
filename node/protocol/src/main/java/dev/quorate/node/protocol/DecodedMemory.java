package dev.quorate.node.protocol;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The heap that requests take from their decoding until their reply, by estimate and under one cap. */
final class DecodedMemory {
    static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** Shared by every node in this process, as the heap is. */
    static final DecodedMemory OF_PROCESS = new DecodedMemory(MAX_BYTES);

    /** Every request may take this much whatever the others hold, so that votes and heartbeats always get through. */
    static final long UNMETERED_BYTES = 16 * 1024;

    private final long cap;
    private final AtomicLong used = new AtomicLong();

    DecodedMemory(long cap) {
        this.cap = cap;
    }

    long availableTo(Api<?, ?> api) {
        long free = cap - used.get();
        if (api.key() == Apis.ALTER_PARTITION.key() || api.key() == Apis.ASSIGN_REPLICAS_TO_DIRS.key()) {
            // A reserve, so that a broker's large request gets through whatever clients hold.
            free += cap / 4;
        }
        // In these, a partition takes a few bytes to name and a few hundred to refuse.
        boolean hasLargeRefusals = api.key() == Apis.FETCH.key() || api.key() == Apis.PRODUCE.key();
        return Math.max(UNMETERED_BYTES, hasLargeRefusals ? free / 4 : free);
    }

    /**
     * Returns what gives the bytes back, or null if they are too few to count. A call that is dropped unanswered, as
     * when its handler throws, gives them back once it is collected.
     */
    Cleaner.@Nullable Cleanable charge(Object call, long bytes) {
        if (bytes <= UNMETERED_BYTES) {
            return null;
        }
        used.addAndGet(bytes);
        return Collected.CLEANER.register(call, () -> used.addAndGet(-bytes));
    }

    /** Apart, so that its thread starts with the first large request. */
    private static final class Collected {
        static final Cleaner CLEANER = Cleaner.create();
    }
}
