package dev.quorate.node.net;

import dev.quorate.node.loop.Clock;
import dev.quorate.node.loop.FairQueue;
import dev.quorate.node.loop.Loop;
import dev.quorate.node.rpc.Call;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Budgets the time that an event loop gives to clients between two looks at its sockets. Within the budget a request
 * is served as it is read. Past it, requests wait in a fair queue for the next pass. Otherwise a thousand short
 * requests would add up to one long pass, and the voters would take a leader that is only busy for dead.
 *
 * <p>For the loop's own thread only.
 */
final class Pacer {
    static final long BUDGET_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    private record Deferred(Call<?, ?> call, Runnable serve) {}

    private final Loop loop;
    private final Clock clock;
    private final FairQueue<Deferred> deferred = new FairQueue<>();
    private long spentNanos;

    Pacer(Loop loop, Clock clock) {
        this.loop = loop;
        this.clock = clock;
    }

    /** {@code serve} must not throw. */
    void admit(Call<?, ?> call, Runnable serve) {
        if (spentNanos < BUDGET_NANOS) {
            spend(serve);
        } else {
            deferred.add(call.share(), new Deferred(call, serve));
        }
    }

    private long spend(Runnable serve) {
        long startNanos = clock.monotonicNanos();
        serve.run();
        long nanos = clock.monotonicNanos() - startNanos;
        spentNanos += nanos;
        if (spentNanos >= BUDGET_NANOS) {
            // A timer and not a task: the loop runs many tasks in a row, but takes up timers only after its sockets.
            loop.schedule(0, this::nextPass);
        }
        return nanos;
    }

    private void nextPass() {
        spentNanos = 0;
        while (spentNanos < BUDGET_NANOS && !deferred.isEmpty()) {
            FairQueue<Deferred>.Ticket next = Objects.requireNonNull(deferred.poll());
            next.finish(
                    next.item().call().endIfCallerLeft() ? 0 : spend(next.item().serve()));
        }
    }
}
