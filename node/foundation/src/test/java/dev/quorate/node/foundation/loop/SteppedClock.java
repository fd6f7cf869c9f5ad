package dev.quorate.node.foundation.loop;

/** A clock that work under test moves itself, to say how long it took. */
public final class SteppedClock implements Clock {
    private long nanos = 1;

    public void spendMs(double ms) {
        nanos += (long) (ms * 1_000_000);
    }

    @Override
    public long monotonicNanos() {
        return nanos;
    }

    @Override
    public long wallMs() {
        return monotonicMs();
    }
}
