package dev.quorate.node.foundation.loop;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A loop with a thread of its own. Whoever holds its lock is the loop, which lets a caller stand in for the thread. */
public final class ThreadLoop implements Loop, AutoCloseable {
    private static final long CLOSE_WAIT_SECONDS = 30;

    private final ScheduledThreadPoolExecutor thread;
    private final ReentrantLock turn = new ReentrantLock();
    private final AtomicInteger queued = new AtomicInteger();
    private final Consumer<Throwable> onFault;
    private final @Nullable Turns turns;

    /** Whatever a task throws goes to {@code onFault}. */
    public ThreadLoop(String name, Consumer<Throwable> onFault) {
        this(name, onFault, null);
    }

    /** @param turns null for a loop whose tasks may rightly take long */
    public ThreadLoop(String name, Consumer<Throwable> onFault, @Nullable Turns turns) {
        this.onFault = onFault;
        this.turns = turns;
        thread = new ScheduledThreadPoolExecutor(
                1,
                task -> {
                    Thread created = new Thread(task, name);
                    created.setDaemon(true);
                    return created;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public void execute(Runnable task) {
        queued.incrementAndGet();
        thread.execute(() -> {
            turn.lock();
            queued.decrementAndGet();
            runAndUnlock(task);
        });
    }

    @Override
    public void executeHereIfIdle(Runnable task) {
        if (queued.get() == 0 && !turn.isHeldByCurrentThread() && turn.tryLock()) {
            runAndUnlock(task);
        } else {
            execute(task);
        }
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        AtomicBoolean cancelled = new AtomicBoolean();

        Future<?> scheduled = thread.schedule(
                () -> {
                    turn.lock();
                    runAndUnlock(cancelled.get() ? () -> {} : task);
                },
                delayMs,
                TimeUnit.MILLISECONDS);
        return () -> {
            cancelled.set(true);
            scheduled.cancel(false);
        };
    }

    @Override
    public Turns turns() {
        return turns == null ? Turns.NONE : turns;
    }

    private void runAndUnlock(Runnable task) {
        if (turns != null) {
            turns.begin(task);
        }
        try {
            task.run();
        } catch (RuntimeException | Error fault) {
            onFault.accept(fault);
        } finally {
            if (turns != null) {
                turns.end();
            }
            turn.unlock();
        }
    }

    /** Finishes the queued tasks and drops the timers. It never interrupts, because that would close open files. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(CLOSE_WAIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
