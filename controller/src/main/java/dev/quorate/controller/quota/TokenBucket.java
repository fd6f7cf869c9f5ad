package dev.quorate.controller.quota;

/** Starts full and may go into debt, so that one request larger than the burst still passes. */
final class TokenBucket {
    private final long burstSeconds;
    private double perSecond;
    private double tokens;
    private long refilledMs;

    TokenBucket(long burstSeconds, double perSecond, long nowMs) {
        this.burstSeconds = burstSeconds;
        this.perSecond = perSecond;
        this.tokens = perSecond * (double) burstSeconds;
        this.refilledMs = nowMs;
    }

    void refill(double newPerSecond, long nowMs) {
        perSecond = newPerSecond;
        tokens = Math.min(capacity(), uncappedAt(nowMs));
        refilledMs = nowMs;
    }

    boolean isFullAt(long nowMs) {
        return uncappedAt(nowMs) >= capacity();
    }

    void take(double permits) {
        tokens -= permits;
    }

    boolean isInDebt() {
        return tokens < 0;
    }

    int msUntilOutOfDebt() {
        return (int) Math.ceil(Math.max(0, -tokens) / perSecond * 1000);
    }

    private double capacity() {
        return perSecond * (double) burstSeconds;
    }

    private double uncappedAt(long nowMs) {
        return tokens + perSecond * ((double) (nowMs - refilledMs) / 1000);
    }
}
