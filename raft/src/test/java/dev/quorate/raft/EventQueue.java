package dev.quorate.raft;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** Simulated time: things to do, in order of their time and then of their arrival. */
final class EventQueue {
    private record Event(long at, long sequence, Runnable action) {}

    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::sequence));
    private long now;
    private long sequence;

    long now() {
        return now;
    }

    void after(long delayMs, Runnable action) {
        events.add(new Event(now + delayMs, sequence++, action));
    }

    /** Stops at the first moment at which the condition holds, and returns whether there was one. */
    boolean runUntil(BooleanSupplier condition, long limitMs) {
        long end = now + limitMs;
        int sameInstant = 0;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.peek().at() > end) {
                now = end;
                return false;
            }
            Event event = events.remove();
            sameInstant = event.at() == now ? sameInstant + 1 : 0;
            if (sameInstant > 100_000) {
                throw new AssertionError("Something spins at " + now + " ms");
            }
            now = event.at();
            event.action().run();
        }
        return true;
    }
}
