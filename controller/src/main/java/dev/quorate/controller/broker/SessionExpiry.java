package dev.quorate.controller.broker;

import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.PartitionSweep;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import org.jspecify.annotations.Nullable;

/** Fences the brokers that have gone silent, and holds the unclean elections that waited for a session to end. */
public final class SessionExpiry implements ControllerTask {
    private static final long LONGEST_PERIOD_MS = 250;

    private final Sessions sessions;
    private final Failover failover;
    private final Fencings fencings;
    private long lastRunMs;
    private boolean waitedLastTime;

    public SessionExpiry(Sessions sessions, Failover failover, Fencings fencings) {
        this.fencings = fencings;
        this.sessions = sessions;
        this.failover = failover;
    }

    public long periodMs() {
        return Math.max(1, Math.min(LONGEST_PERIOD_MS, sessions.timeoutMs() / 8));
    }

    /** One broker a run, so that each one's changes build on those before it. */
    @Override
    public Decision<Boolean> run(Head head) {
        long nowMs = head.monotonicMs();
        // After a pause of this whole process, heartbeats may be waiting unread. They get one period to come in.
        waitedLastTime = !waitedLastTime && nowMs - lastRunMs > sessions.timeoutMs() / 2;
        lastRunMs = nowMs;
        RegisterBrokerRecord silent = waitedLastTime ? null : longestSilent(head.image(), nowMs);
        if (silent == null) {
            return !waitedLastTime && failover.holds().releaseExpired(nowMs)
                    ? failover.electWhereLeaderless().run(head, (last, records) -> Decision.inSteps(records, true))
                    : Decision.answer(true);
        }
        long silenceMs = nowMs - sessions.of(silent).lastContactMs();
        PartitionSweep eviction = failover.evict(head.image(), silent.brokerId());
        return eviction.run(head, (last, records) -> {
            String detail = ", with no heartbeat for " + silenceMs + " ms. " + eviction.summary();
            records.add(fencings.fence(silent, FenceCause.SESSION_EXPIRED, detail));
            return Decision.inSteps(records, true);
        });
    }

    private @Nullable RegisterBrokerRecord longestSilent(MetadataImage image, long nowMs) {
        RegisterBrokerRecord found = null;
        long earliestContactMs = Long.MAX_VALUE;
        for (RegisterBrokerRecord broker : image.brokers().all()) {
            Session session = sessions.of(broker);
            if (!broker.fenced()
                    && !failover.isEvicting(broker.brokerId())
                    && sessions.hasTimedOut(session, nowMs)
                    && session.lastContactMs() < earliestContactMs) {
                found = broker;
                earliestContactMs = session.lastContactMs();
            }
        }
        return found;
    }
}
