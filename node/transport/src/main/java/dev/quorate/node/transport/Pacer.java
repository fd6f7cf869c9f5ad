package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.loop.FairQueue;
import dev.quorate.node.foundation.loop.Loop;
import dev.quorate.node.protocol.Call;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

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
    private final LongSupplier looks;
    private long look;
    private long spentNanos;

    /** @param looks how often the loop has looked at its sockets */
    Pacer(Loop loop, Clock clock, LongSupplier looks) {
        this.looks = looks;
        this.loop = loop;
        this.clock = clock;
    }

    /** {@code serve} must not throw. */
    void admit(Call<?, ?> call, Runnable serve) {
        // A budget that has run out is renewed only by the next pass, so nobody overtakes those who wait.
        if (spentNanos < BUDGET_NANOS) {
            if (look != looks.getAsLong()) {
                renewBudget();
            }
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

    private void renewBudget() {
        look = looks.getAsLong();
        spentNanos = 0;
    }

    private void nextPass() {
        renewBudget();
        while (spentNanos < BUDGET_NANOS && !deferred.isEmpty()) {
            FairQueue<Deferred>.Ticket next = Objects.requireNonNull(deferred.poll());
            next.finish(
                    next.item().call().endIfCallerLeft() ? 0 : spend(next.item().serve()));
        }
    }
}
