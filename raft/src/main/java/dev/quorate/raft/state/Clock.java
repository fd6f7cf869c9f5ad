package dev.quorate.raft.state;

import java.util.function.LongSupplier;

/** The time as the driver last stated it. Raft reads no clock of its own, which is what lets a test replay a run. */
public final class Clock {
    /** The deadline of something that only an input can bring about. */
    public static final long NEVER = Long.MAX_VALUE;

    private final LongSupplier wallMs;
    private long nowMs;

    public Clock(long nowMs, LongSupplier wallMs) {
        this.nowMs = nowMs;
        this.wallMs = wallMs;
    }

    /** The monotonic time of the input in hand, in milliseconds. */
    public long now() {
        return nowMs;
    }

    public void advanceTo(long ms) {
        nowMs = ms;
    }

    /** Only for timestamps that people read. No decision rests on it. */
    public long wallMs() {
        return wallMs.getAsLong();
    }
}
