package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Trait;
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
        if (api.has(Trait.RESERVED_HEAP)) {
            free += cap / 4;
        }
        return Math.max(UNMETERED_BYTES, api.has(Trait.LARGE_REFUSALS) ? free / 4 : free);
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
