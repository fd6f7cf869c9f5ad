package dev.quorate.node.foundation.loop;

/** The only source of time for code that the simulator runs. */
public interface Clock {
    Clock SYSTEM = new Clock() {
        private final long origin = System.nanoTime();

        @Override
        public long monotonicNanos() {
            return System.nanoTime() - origin;
        }

        @Override
        public long wallMs() {
            return System.currentTimeMillis();
        }
    };

    /** Never negative and never goes back: for time-outs and durations. */
    long monotonicNanos();

    default long monotonicMs() {
        return monotonicNanos() / 1_000_000;
    }

    /** Since 1970, and may jump: for timestamps only. */
    long wallMs();
}
