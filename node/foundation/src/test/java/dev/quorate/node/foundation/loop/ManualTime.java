package dev.quorate.node.foundation.loop;

import java.util.Comparator;
import java.util.PriorityQueue;

/** A loop and a clock that move only when the test says so. */
public final class ManualTime implements Loop, Clock {
    private record Task(long dueMs, long order, Runnable work) {}

    private final PriorityQueue<Task> tasks =
            new PriorityQueue<>(Comparator.comparingLong(Task::dueMs).thenComparingLong(Task::order));
    private long nowMs;
    private long submitted;

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public Timer schedule(long delayMs, Runnable work) {
        Task task = new Task(nowMs + delayMs, submitted++, work);
        tasks.add(task);
        return () -> tasks.remove(task);
    }

    @Override
    public long monotonicNanos() {
        return nowMs * 1_000_000;
    }

    @Override
    public long wallMs() {
        return nowMs;
    }

    /** Runs what is due now. */
    public void settle() {
        advance(0);
    }

    public void advance(long ms) {
        long endMs = nowMs + ms;
        while (!tasks.isEmpty() && tasks.peek().dueMs() <= endMs) {
            Task task = tasks.poll();
            nowMs = task.dueMs();
            task.work().run();
        }
        nowMs = endMs;
    }
}
