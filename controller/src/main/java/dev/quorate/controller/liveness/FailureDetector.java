package dev.quorate.controller.liveness;

import dev.quorate.controller.broker.Contact;
import dev.quorate.image.record.FenceCause;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The active controller's rule for fencing brokers before their sessions expire. It does no I/O and reads no clock.
 *
 * <p>It takes two kinds of evidence, and neither is enough. A majority of the voters must have lost the broker's
 * listener, or a leader that is alone in being cut off would fence it. And the broker's own connections to the leader
 * must have closed or fallen silent, or a new firewall in front of its listener would.
 */
final class FailureDetector {
    /** Twice the longest time for which a broker's Fetch is parked. */
    static final long SILENCE_MS = 1_000;

    /** Processes that are killed together close their sockets this far apart. */
    static final long SHORTEST_GATHERING_MS = 30;

    static final long GATHERING_FOR_DEATHS_MS = 100;

    /** The keepalives of hosts that vanish together run out up to a second apart. */
    static final long GATHERING_FOR_SILENCE_MS = 1_200;

    private static final long NOT_GATHERING = -1;

    /**
     * What the leader knows of an unfenced broker.
     *
     * @param watched whether the leader's watch would notice the broker's death
     * @param lostByMajority whether a majority of the voters report a loss
     */
    record Evidence(
            int brokerId,
            Contact contact,
            boolean watched,
            ListenerWatch.@Nullable Loss loss,
            boolean lostByMajority) {}

    private long gatheringSinceMs = NOT_GATHERING;

    /**
     * The brokers to fence now, in one decision. It waits a moment for those that may have died with them: fenced one
     * by one, each would hand its partitions to the next.
     */
    Map<Integer, FenceCause> judge(List<Evidence> brokers, long nowMs) {
        int inContact = 0;
        for (Evidence broker : brokers) {
            inContact += isInContact(broker.contact(), nowMs) ? 1 : 0;
        }
        // If most brokers fall silent at once, it is the controllers that are cut off, and the brokers serve on.
        boolean silenceCounts = 2 * inContact >= brokers.size();
        Map<Integer, FenceCause> dead = new TreeMap<>();
        boolean othersInDoubt = false;
        for (Evidence broker : brokers) {
            FenceCause cause = causeOfDeath(broker, silenceCounts, nowMs);
            if (cause != null) {
                dead.put(broker.brokerId(), cause);
            } else {
                othersInDoubt |= broker.loss() != null || (broker.watched() && !isInContact(broker.contact(), nowMs));
            }
        }
        if (dead.isEmpty()) {
            reset();
            return dead;
        }
        if (gatheringSinceMs == NOT_GATHERING) {
            gatheringSinceMs = nowMs;
        }
        long patienceMs = !othersInDoubt
                ? SHORTEST_GATHERING_MS
                : dead.containsValue(FenceCause.PROCESS_DIED) ? GATHERING_FOR_DEATHS_MS : GATHERING_FOR_SILENCE_MS;
        if (nowMs - gatheringSinceMs < patienceMs) {
            return Map.of();
        }
        reset();
        return dead;
    }

    void reset() {
        gatheringSinceMs = NOT_GATHERING;
    }

    private static @Nullable FenceCause causeOfDeath(Evidence broker, boolean silenceCounts, long nowMs) {
        ListenerWatch.Loss loss = broker.loss();
        if (loss == null || !broker.lostByMajority()) {
            return null;
        }
        Contact contact = broker.contact();
        // Without an orderly close only silence counts. A broker whose connections were reset, or that is looking for
        // a new leader, has none to this one either, and a firewall can refuse in its name.
        if (loss.closedInOrder() && loss.refused() && contact.link() != Contact.Link.OPEN) {
            return FenceCause.PROCESS_DIED;
        }
        boolean gone = (loss.closedInOrder() && contact.link() == Contact.Link.CLOSED)
                || nowMs - contact.lastHeardMs() >= SILENCE_MS;
        return gone && silenceCounts ? FenceCause.UNREACHABLE : null;
    }

    private static boolean isInContact(Contact contact, long nowMs) {
        return contact.link() == Contact.Link.OPEN && nowMs - contact.lastHeardMs() < SILENCE_MS;
    }
}
