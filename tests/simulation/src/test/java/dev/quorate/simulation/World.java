package dev.quorate.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The time, the chance and the verdict of one run. Everything that happens is an event in this queue. */
final class World {
    static final long MS = 1000;

    private record Event(long at, long sequence, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(sequence, other.sequence);
        }
    }

    /** Ends {@link #runFor} early, once, so that the run can take another course. */
    static final class Interrupted extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Far more than any run needs, so that one that spins ends. */
    private static final long MAX_EVENTS = 3_000_000;

    final RandomGenerator random;
    final Coverage coverage = new Coverage();
    private final Queue<Event> events = new PriorityQueue<>();
    private long micros;
    private long sequence;
    private boolean interrupted;
    private @Nullable AssertionError failure;

    World(long seed) {
        random = new SplittableRandom(seed);
    }

    long micros() {
        return micros;
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> shuffled = new ArrayList<>(items);
        for (int i = shuffled.size() - 1; i > 0; i--) {
            Collections.swap(shuffled, i, random.nextInt(i + 1));
        }
        return shuffled;
    }

    /** A duration below the limit in which every order of magnitude is as likely as any other. */
    long anyScaleUpTo(long limitMicros) {
        return (long) (100 * StrictMath.pow(limitMicros / 100.0, random.nextDouble()));
    }

    void after(long delayMicros, Runnable action) {
        events.add(new Event(micros + delayMicros, sequence++, action));
    }

    /** Recorded and not thrown, because the code under test might catch it. */
    void require(boolean holds, Supplier<String> complaint) {
        if (!holds) {
            fail(complaint.get(), null);
        }
    }

    void fail(String complaint, @Nullable Throwable cause) {
        if (failure == null) {
            failure = new AssertionError("At " + micros / MS + " ms: " + complaint, cause);
        }
    }

    void interrupt() {
        interrupted = true;
    }

    void runFor(long durationMicros) {
        long end = micros + durationMicros;
        while (failure == null
                && !interrupted
                && !events.isEmpty()
                && events.peek().at() <= end) {
            Event event = events.remove();
            micros = event.at();
            event.action().run();
            if (sequence > MAX_EVENTS) {
                fail("Something spins", null);
            }
        }
        if (failure != null) {
            throw failure;
        }
        if (interrupted) {
            interrupted = false;
            throw new Interrupted();
        }
        micros = end;
    }

    /** Differs between two runs that took different courses. Draws on the run's chance. */
    long fingerprint() {
        return sequence ^ micros ^ random.nextLong();
    }
}
