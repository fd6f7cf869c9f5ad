package dev.quorate.controller.broker;

import dev.quorate.controller.partition.Failover;
import dev.quorate.controller.partition.PartitionSweep;
import dev.quorate.image.record.FenceCause;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.api.Request;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import dev.quorate.node.role.Quorum;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Fences the brokers that there is evidence against, before their sessions expire. A mistake costs a change of leaders
 * and no message, since the new leaders come from the ISR or the eligible leader replicas.
 */
public final class EarlyFencing implements Quorum.FetchListener {
    /**
     * One incarnation of a broker, and what became of it.
     *
     * @param lastHeardMs of the {@link Contact} on which the verdict rests
     */
    public record Death(int brokerId, long brokerEpoch, FenceCause cause, long lastHeardMs) {}

    private final Sessions sessions;
    private final Failover failover;
    private final Fencings fencings;
    private final Clock clock;

    public EarlyFencing(Sessions sessions, Failover failover, Fencings fencings, Clock clock) {
        this.sessions = sessions;
        this.failover = failover;
        this.fencings = fencings;
        this.clock = clock;
    }

    @Override
    public void onFetch(int replicaId, Request<?> fetch) {
        sessions.hearFetch(replicaId, fetch, clock.monotonicMs());
    }

    /** For any thread. */
    public Contact contactWith(int brokerId, long brokerEpoch) {
        Session session = sessions.find(brokerId, brokerEpoch);
        return session == null ? new Contact(Contact.Link.NONE, clock.monotonicMs()) : session.contact();
    }

    /** A new controller cannot tell which brokers its predecessor fenced early, so it takes them all to be such. */
    public void onActivation(Head head) {
        for (RegisterBrokerRecord broker : head.image().brokers().all()) {
            if (broker.fenced()) {
                failover.holds().hold(broker.brokerId(), head.monotonicMs() + sessions.timeoutMs());
            }
        }
    }

    public Decision<Boolean> fence(Head head, List<Death> deaths) {
        List<Death> fresh = new ArrayList<>();
        for (Death death : deaths) {
            RegisterBrokerRecord broker = head.image().brokers().get(death.brokerId());
            if (broker != null && stillStands(death, broker)) {
                fresh.add(death);
                Session session = sessions.of(broker);
                session.end();
                failover.holds().hold(death.brokerId(), session.lastContactMs() + sessions.timeoutMs());
            }
        }
        if (fresh.isEmpty()) {
            return Decision.answer(true);
        }
        PartitionSweep eviction = failover.evict(
                head.image(), fresh.stream().mapToInt(Death::brokerId).toArray());
        return eviction.run(head, (last, records) -> {
            String detail = ". " + eviction.summary()
                    + (fresh.size() == 1 ? "" : " for the " + fresh.size() + " brokers that are fenced together");
            for (Death death : fresh) {
                RegisterBrokerRecord broker =
                        Objects.requireNonNull(last.image().brokers().get(death.brokerId()));
                records.add(fencings.fence(broker, death.cause(), detail));
            }
            return Decision.inSteps(records, true);
        });
    }

    /** A verdict can wait long for a busy state loop. The broker may have been heard meanwhile, or been replaced. */
    private boolean stillStands(Death death, RegisterBrokerRecord broker) {
        return broker.brokerEpoch() == death.brokerEpoch()
                && !broker.fenced()
                && !failover.isEvicting(death.brokerId())
                && sessions.of(broker).contact().lastHeardMs() == death.lastHeardMs();
    }
}
