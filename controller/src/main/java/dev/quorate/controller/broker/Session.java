package dev.quorate.controller.broker;

import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;

/** What the active controller has heard from one incarnation of a broker. Network threads renew it. */
final class Session {
    private static final long NEVER = Long.MIN_VALUE / 2;

    private final long brokerEpoch;
    private final AtomicLong lastContactMs = new AtomicLong(NEVER);
    private volatile long reportedOffset = -1;

    private volatile boolean ended;

    // Only the state loop uses this one.
    private long handOverOffset = -1;

    Session(long brokerEpoch) {
        this.brokerEpoch = brokerEpoch;
    }

    long brokerEpoch() {
        return brokerEpoch;
    }

    void renew(long nowMs) {
        lastContactMs.accumulateAndGet(nowMs, Math::max);
    }

    long lastContactMs() {
        return lastContactMs.get();
    }

    void hear(BrokerHeartbeatRequestData beat, long nowMs) {
        renew(nowMs);
        reportedOffset = beat.currentMetadataOffset();
        if (!beat.wantShutDown()) {
            // It has stayed after all, and needs its id.
            ended = false;
        }
    }

    /** The last offset of the metadata log that the broker has said it has applied. */
    long reportedOffset() {
        return reportedOffset;
    }

    /**
     * The offset that other brokers must reach before this one may stop. The first proposal stands: one that followed
     * the end of the log might never be reached.
     */
    long handOverOffset(long proposal) {
        if (handOverOffset < 0) {
            handOverOffset = proposal;
        }
        return handOverOffset;
    }

    /** The broker has been told to stop, so its id is free for its next incarnation. */
    void end() {
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }
}
