package dev.quorate.node.foundation.loop;

import dev.quorate.node.foundation.settings.SettingsException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Times the turns of one loop, and logs what ran in a slow one. A turn is one task, or the serving of one request.
 * Whoever holds the loop reports here, and any thread may read the figures.
 */
public final class Turns {
    /** For a loop that nobody times. It is never in a turn, so it keeps nothing. */
    static final Turns NONE = new Turns("", Clock.SYSTEM);

    static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    static final long WINDOW_NANOS = TimeUnit.MINUTES.toNanos(1);
    static final long LOG_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final long IDLE = -1;

    /** The longest turns that ended in one minute of the clock, and in the minute before it. */
    private record Window(long number, long longestNanos, long longestBeforeNanos) {}

    private final String loopName;
    private final Clock clock;
    private final Consumer<String> out;
    private final AtomicLong startNanos = new AtomicLong(IDLE);
    private volatile Window window = new Window(0, 0, 0);
    private volatile long longestEverNanos;
    private final AtomicLong slowTurns = new AtomicLong();
    private int depth;
    private @Nullable Object subject;
    private long nextLogNanos;
    private long unlogged;

    public Turns(String loopName, Clock clock) {
        this(loopName, clock, line -> LoggerFactory.getLogger(Turns.class).info(line));
    }

    Turns(String loopName, Clock clock, Consumer<String> out) {
        this.out = out;
        this.loopName = loopName;
        this.clock = clock;
    }

    /** Starts a turn, unless one is under way, of which this then is a part. */
    public void begin(Object task) {
        if (depth++ == 0) {
            subject = task;
            startNanos.lazySet(clock.monotonicNanos());
        }
    }

    /** The time at which the turn under way began, which saves reading the clock. Outside a turn, the present. */
    public long startMs() {
        return depth > 0 ? TimeUnit.NANOSECONDS.toMillis(startNanos.getPlain()) : clock.monotonicMs();
    }

    /** Says what the turn under way is for. The text of {@code what} is taken only if the turn proves slow. */
    public void describe(Object what) {
        if (depth > 0) {
            subject = what;
        }
    }

    public void end() {
        if (--depth > 0) {
            return;
        }
        long nowNanos = clock.monotonicNanos();
        long nanos = nowNanos - startNanos.get();
        Window current = windowAt(nowNanos);
        if (nanos > current.longestNanos()) {
            window = new Window(current.number(), nanos, current.longestBeforeNanos());
            longestEverNanos = Math.max(nanos, longestEverNanos);
        }
        startNanos.lazySet(IDLE);
        if (nanos >= SLOW_NANOS) {
            slowTurns.incrementAndGet();
            log(nanos, nowNanos);
        }
        subject = null;
    }

    /** Of the last one to two minutes. A turn that has not ended counts, so that a loop which is stuck shows. */
    public double longestRecentMs() {
        long started = startNanos.get();
        long nowNanos = clock.monotonicNanos();
        Window current = windowAt(nowNanos);
        long ended = Math.max(current.longestNanos(), current.longestBeforeNanos());
        return Math.max(ended, started == IDLE ? 0 : nowNanos - started) / 1e6;
    }

    public double longestEverMs() {
        return Math.max(longestEverNanos / 1e6, longestRecentMs());
    }

    public long slowTurns() {
        return slowTurns.get();
    }

    private Window windowAt(long nowNanos) {
        Window last = window;
        long number = nowNanos / WINDOW_NANOS;
        return number <= last.number()
                ? last
                : new Window(number, 0, number == last.number() + 1 ? last.longestNanos() : 0);
    }

    private void log(long nanos, long nowNanos) {
        if (nowNanos < nextLogNanos) {
            unlogged++;
            return;
        }
        out.accept("A turn of " + loopName + " took " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms, for "
                + textOf(subject) + "."
                + (unlogged == 0 ? "" : " Slow turns since the last such line: " + unlogged + "."));
        nextLogNanos = nowNanos + LOG_INTERVAL_NANOS;
        unlogged = 0;
    }

    /** A lambda has no text of its own, but the class that made it says what it belongs to. */
    private static String textOf(@Nullable Object subject) {
        return subject instanceof Runnable
                ? "a task of " + subject.getClass().getNestHost().getSimpleName()
                : SettingsException.oneLine(String.valueOf(subject));
    }
}
