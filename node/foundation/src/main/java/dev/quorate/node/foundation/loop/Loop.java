package dev.quorate.node.foundation.loop;

import java.util.concurrent.Executor;

/** Runs tasks one at a time, in the order given. Any thread may hand it work. */
public interface Loop extends Executor {
    /** Queues the task. It never runs inside this call. */
    @Override
    void execute(Runnable task);

    /**
     * Saves a hand-off for a short task: if the loop has nothing to do, the calling thread takes its place and runs
     * the task now. Order and mutual exclusion are those of {@link #execute}.
     */
    default void executeHereIfIdle(Runnable task) {
        execute(task);
    }

    Timer schedule(long delayMs, Runnable task);

    /** How long the loop's turns take. */
    default Turns turns() {
        return Turns.NONE;
    }

    /** A scheduled task. */
    interface Timer {
        /** Called on the loop, this guarantees that the task does not run later. */
        void cancel();
    }
}
