package dev.quorate.node.foundation.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ThreadLoopTest {
    private final CompletableFuture<Throwable> fault = new CompletableFuture<>();
    private final ThreadLoop loop = new ThreadLoop("under-test", fault::complete);
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @AfterEach
    void close() {
        loop.close();
    }

    @Test
    void callerStandsInForAnIdleLoop() {
        loop.executeHereIfIdle(() -> ran.add(Thread.currentThread().getName()));

        assertThat(ran).containsExactly(Thread.currentThread().getName());
    }

    @Test
    void callerNeverOvertakesQueuedWork() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        loop.execute(gate::join);
        loop.execute(() -> ran.add("queued"));

        loop.executeHereIfIdle(() -> ran.add("late"));
        gate.complete(null);
        loop.close();

        assertThat(ran).containsExactly("queued", "late");
    }

    @Test
    void taskNeverRunsInsideAnother() {
        loop.executeHereIfIdle(() -> {
            loop.executeHereIfIdle(() -> ran.add("inner"));
            ran.add("outer");
        });
        loop.close();

        assertThat(ran).containsExactly("outer", "inner");
    }

    @Test
    void timerCancelledOnTheLoopDoesNotRunThoughItWasDue() {
        CompletableFuture<Void> later = new CompletableFuture<>();
        loop.executeHereIfIdle(() -> {
            Loop.Timer due = loop.schedule(0, () -> ran.add("cancelled"));
            LockSupport.parkNanos(20_000_000);
            due.cancel();
            loop.schedule(0, () -> later.complete(null));
        });
        later.join();

        assertThat(ran).isEmpty();
    }

    @Test
    void faultsAreReported() {
        loop.execute(() -> {
            throw new IllegalStateException("broken");
        });

        assertThat(fault.join()).hasMessage("broken");
    }
}
