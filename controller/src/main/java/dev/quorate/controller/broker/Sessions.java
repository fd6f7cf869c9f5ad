package dev.quorate.controller.broker;

import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Head;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The brokers' sessions. They are no part of the image: a new active controller starts them afresh. */
public final class Sessions {
    private final Map<Integer, Session> byBroker = new ConcurrentHashMap<>();
    private final long timeoutMs;

    public Sessions(long timeoutMs) {
        this.timeoutMs = timeoutMs;
    }

    /** Gives each unfenced broker a full time-out to find the new controller. */
    public void start(Head head) {
        for (RegisterBrokerRecord broker : head.image().brokers().all()) {
            if (!broker.fenced()) {
                of(broker).renew(head.monotonicMs());
            }
        }
    }

    public void clear() {
        byBroker.clear();
    }

    long timeoutMs() {
        return timeoutMs;
    }

    /** For the state loop, which alone knows the newest registration. */
    Session of(RegisterBrokerRecord broker) {
        Session session = find(broker.brokerId(), broker.brokerEpoch());
        if (session == null) {
            session = new Session(broker.brokerEpoch());
            byBroker.put(broker.brokerId(), session);
        }
        return session;
    }

    /** For any thread. */
    @Nullable
    Session find(int brokerId, long brokerEpoch) {
        Session session = byBroker.get(brokerId);
        return session != null && session.brokerEpoch() == brokerEpoch ? session : null;
    }

    /** For any thread. */
    void hearFetch(int brokerId, Request<?> fetch, long nowMs) {
        Session session = byBroker.get(brokerId);
        if (session != null) {
            session.hearFetch(fetch, nowMs);
        }
    }

    void remove(int brokerId) {
        byBroker.remove(brokerId);
    }

    boolean hasTimedOut(Session session, long nowMs) {
        return nowMs - session.lastContactMs() > timeoutMs;
    }
}
