package dev.quorate.harness;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waiting for conditions, with patience enough for a loaded machine. */
public final class Await {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("quorate.patience.seconds", 90));

    private Await() {}

    /** Polls on the calling thread, and treats an exception as "not yet". */
    public static ConditionFactory that(String what) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptions();
    }

    /** Lets time pass, for when there is no condition to wait for. */
    public static void pause(Duration duration) {
        for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() < end; ) {
            if (Thread.interrupted()) {
                throw new IllegalStateException("Interrupted during a pause");
            }
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
