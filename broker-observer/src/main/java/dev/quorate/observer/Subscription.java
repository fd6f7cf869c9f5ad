package dev.quorate.observer;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers updates to one listener, in order, on a thread of its own. An exception from the listener is logged, and the
 * next update follows. A listener that falls 10,000 updates behind, or so far that they hold an eighth of the heap, gets them as one that {@linkplain
 * Update#replacesHistory replaces history}, so it holds up nobody and its backlog is bounded.
 */
public final class Subscription implements AutoCloseable {
    static final int MAX_BACKLOG = 10_000;

    /** Weighing an update costs about as much as replaying it, which a listener that keeps up should not cause. */
    private static final int UNWEIGHED_BACKLOG = 32;

    private static final Logger LOG = LoggerFactory.getLogger(Subscription.class);

    private record Step(ClusterView view, boolean replacesHistory, long heapBytes) {}

    private final Deque<Step> backlog = new ArrayDeque<>();
    private final Consumer<Update> listener;
    private final Consumer<Subscription> onEnd;
    private final Thread thread;
    private ClusterView delivered;
    private final long maxBacklogBytes;
    private long backlogBytes;
    private boolean ending;

    /** @param onEnd runs last, on the listener's thread */
    Subscription(ClusterView empty, long maxBacklogBytes, Consumer<Update> listener, Consumer<Subscription> onEnd) {
        this.delivered = empty;
        this.maxBacklogBytes = maxBacklogBytes;
        this.listener = listener;
        this.onEnd = onEnd;
        thread = new Thread(this::deliverAll, "quorate-subscription");
        thread.setDaemon(true);
    }

    /** Drops the backlog and returns at once. A call of the listener that has begun runs to its end. */
    @Override
    public void close() {
        synchronized (backlog) {
            backlog.clear();
            endAfterBacklog();
        }
    }

    void start() {
        thread.start();
    }

    void offer(ClusterView view, boolean replacesHistory) {
        synchronized (backlog) {
            if (!ending) {
                long bytes = backlog.size() < UNWEIGHED_BACKLOG
                        ? 0
                        : backlog.getLast().view.image.bytesNotIn(view.image);
                boolean overflows = backlog.size() == MAX_BACKLOG || backlogBytes + bytes > maxBacklogBytes;
                if (overflows) {
                    backlog.clear();
                    backlogBytes = 0;
                    bytes = 0;
                }
                backlog.add(new Step(view, replacesHistory || overflows, bytes));
                backlogBytes += bytes;
                backlog.notifyAll();
            }
        }
    }

    void endAfterBacklog() {
        synchronized (backlog) {
            ending = true;
            backlog.notifyAll();
        }
    }

    /** Returns at once if the listener itself calls. */
    void awaitEnd(long deadlineNanos) throws InterruptedException {
        if (!Thread.currentThread().equals(thread)) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
        }
    }

    private void deliverAll() {
        for (Step step = next(); step != null; step = next()) {
            var update = new Update(delivered, step.view, step.replacesHistory);
            delivered = step.view;
            guarded(() -> listener.accept(update));
        }
        onEnd.accept(this);
    }

    /** Runs the application's code. */
    static void guarded(Runnable call) {
        try {
            call.run();
        } catch (Throwable fault) {
            LOG.error("A metadata listener failed; it goes on with the next change", fault);
        }
    }

    private @Nullable Step next() {
        synchronized (backlog) {
            while (backlog.isEmpty() && !ending) {
                try {
                    backlog.wait();
                } catch (InterruptedException e) {
                    // Only the listener can have done that, and it must not silently end its own updates.
                    LOG.debug("A metadata listener left its thread interrupted", e);
                }
            }
            Step next = backlog.poll();
            backlogBytes -= next == null ? 0 : next.heapBytes;
            return next;
        }
    }
}
