package dev.quorate.node.replica.state;

import dev.quorate.node.role.Committed;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;

/** Those who wait for the committed image to reach an offset. For the state loop only. */
final class OffsetWaiters {
    private static final int FIRST_SWEEP_SIZE = 64;

    private record Waiter(long endOffset, CompletableFuture<Committed> future) {}

    private final PriorityQueue<Waiter> waiters = new PriorityQueue<>(Comparator.comparingLong(Waiter::endOffset));
    private int sweepSize = FIRST_SWEEP_SIZE;

    void add(long endOffset, CompletableFuture<Committed> future) {
        // While the quorum is down nobody is released, and those who gave up must not pile up.
        if (waiters.size() >= sweepSize) {
            waiters.removeIf(waiter -> waiter.future().isDone());
            sweepSize = Math.max(FIRST_SWEEP_SIZE, 2 * waiters.size());
        }
        waiters.add(new Waiter(endOffset, future));
    }

    void release(Committed committed) {
        for (Waiter next = waiters.peek();
                next != null && next.endOffset() <= committed.endOffset();
                next = waiters.peek()) {
            waiters.remove().future().complete(committed);
        }
    }
}
