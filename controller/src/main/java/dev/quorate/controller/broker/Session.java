package dev.quorate.controller.broker;

import dev.quorate.node.protocol.api.Request;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.jspecify.annotations.Nullable;

/** What the active controller has heard from one incarnation of a broker. Network threads renew it. */
final class Session {
    private static final long NEVER = Long.MIN_VALUE / 2;

    private final long brokerEpoch;
    private final AtomicLong lastContactMs = new AtomicLong(NEVER);
    private volatile long reportedOffset = -1;

    private volatile boolean ended;
    private volatile @Nullable Request<?> lastHeartbeat;
    private volatile @Nullable Request<?> lastFetch;
    private volatile long lastFetchMs = NEVER;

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

    /** A fetch renews nothing, as in Kafka. It only shows that the broker's process is there. */
    void hearFetch(Request<?> fetch, long nowMs) {
        lastFetch = fetch;
        lastFetchMs = nowMs;
    }

    Contact contact() {
        Request<?> heartbeat = lastHeartbeat;
        Request<?> fetch = lastFetch;
        Contact.Link link = heartbeat == null && fetch == null
                ? Contact.Link.NONE
                : isOpen(heartbeat) || isOpen(fetch) ? Contact.Link.OPEN : Contact.Link.CLOSED;
        return new Contact(link, Math.max(lastContactMs(), lastFetchMs));
    }

    /** Fetches do not count: they name no incarnation, and a successor fetches before it registers. */
    boolean hasHungUp() {
        Request<?> heartbeat = lastHeartbeat;
        return heartbeat != null && heartbeat.hasCallerLeft();
    }

    private static boolean isOpen(@Nullable Request<?> request) {
        return request != null && !request.hasCallerLeft();
    }

    void hear(Request<BrokerHeartbeatRequestData> heartbeat, long nowMs) {
        BrokerHeartbeatRequestData beat = heartbeat.data();
        lastHeartbeat = heartbeat;
        renew(nowMs);
        reportedOffset = beat.currentMetadataOffset();
        if (!beat.wantShutDown() && !heartbeat.hasCallerLeft()) {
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

    /** The broker has been told to stop, or is taken for dead, so its id is free for its next incarnation. */
    void end() {
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }
}
