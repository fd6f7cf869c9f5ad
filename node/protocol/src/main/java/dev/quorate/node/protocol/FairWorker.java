package dev.quorate.node.protocol;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.FairQueue;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * Shares a loop's time among callers. The loop holds one of their tasks at a time, so whatever it is given directly
 * waits for no more than that one. Any thread may call.
 */
public final class FairWorker implements CallExecutor {
    private record Job(Call<?, ?> call, Runnable work) {}

    private final Executor loop;
    private final Clock clock;
    private final FairQueue<Job> queue = new FairQueue<>();
    private boolean running;

    public FairWorker(Executor loop, Clock clock) {
        this.loop = loop;
        this.clock = clock;
    }

    @Override
    public void execute(Call<?, ?> call, Runnable work) {
        if (add(new Job(call, work))) {
            loop.execute(this::runNext);
        }
    }

    private void runNext() {
        FairQueue<Job>.Ticket next = take();
        long startNanos = clock.monotonicNanos();
        try {
            if (!next.item().call().endIfCallerLeft()) {
                next.item().work().run();
            }
        } finally {
            if (finish(next, clock.monotonicNanos() - startNanos)) {
                loop.execute(this::runNext);
            }
        }
    }

    /** Returns whether the loop must be woken. */
    private synchronized boolean add(Job job) {
        queue.add(job.call().share(), job);
        boolean wasRunning = running;
        running = true;
        return !wasRunning;
    }

    private synchronized FairQueue<Job>.Ticket take() {
        return Objects.requireNonNull(queue.poll());
    }

    /** Returns whether more waits. */
    private synchronized boolean finish(FairQueue<Job>.Ticket ticket, long nanos) {
        ticket.finish(nanos);
        running = !queue.isEmpty();
        return running;
    }
}
