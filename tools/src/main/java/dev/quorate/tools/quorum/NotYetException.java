package dev.quorate.tools.quorum;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.tools.cli.CommandException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** A refusal that time may lift, as when a controller has yet to start, catch up or register. */
final class NotYetException extends CommandException {
    private static final long serialVersionUID = 1L;
    private static final long PAUSE_NANOS = 100_000_000;

    NotYetException(String message) {
        super(message);
    }

    /** Repeats the attempt while it ends in such a refusal. After the limit, the last one stands. */
    static <T> T retry(long limitMs, Supplier<T> attempt) {
        long deadline = Clock.SYSTEM.monotonicMs() + limitMs;
        while (true) {
            try {
                return attempt.get();
            } catch (NotYetException e) {
                if (Clock.SYSTEM.monotonicMs() >= deadline) {
                    throw e;
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }
}
