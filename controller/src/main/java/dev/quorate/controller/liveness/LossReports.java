package dev.quorate.controller.liveness;

import dev.quorate.controller.broker.Contact;
import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The leader's record of which brokers each voter has lost. A voter repeats its report for as long as it holds. */
final class LossReports {
    static final long COUNTS_FOR_MS = 250;

    /** What a broker sent just before it died may be read this long after its loss was noticed. */
    static final long LATE_REQUEST_MS = 200;

    private record Report(Map<Integer, Long> brokerEpochs, long receivedMs) {}

    private final Map<Integer, Report> byVoter = new HashMap<>();
    private final Function<LostBroker, Contact> contacts;

    LossReports(Function<LostBroker, Contact> contacts) {
        this.contacts = contacts;
    }

    /** Notes a voter's report, and returns the brokers in it that have been heard from since it lost them. */
    List<LostBroker> weigh(int voter, List<LostBroker> lost, long nowMs) {
        List<LostBroker> alive = new ArrayList<>();
        Map<Integer, Long> upheld = new HashMap<>();
        for (LostBroker broker : lost) {
            Contact contact = contacts.apply(broker);
            if (contact.link() == Contact.Link.OPEN
                    && contact.lastHeardMs() > nowMs - broker.lostForMs() + LATE_REQUEST_MS) {
                alive.add(broker);
            } else {
                upheld.put(broker.id(), broker.epoch());
            }
        }
        byVoter.put(voter, new Report(upheld, nowMs));
        return alive;
    }

    boolean isLostByMajority(RegisterBrokerRecord broker, Collection<Integer> voters, long nowMs) {
        int witnesses = 0;
        for (int voter : voters) {
            Report report = byVoter.get(voter);
            if (report != null
                    && nowMs - report.receivedMs() < COUNTS_FOR_MS
                    && report.brokerEpochs().getOrDefault(broker.brokerId(), -1L) == broker.brokerEpoch()) {
                witnesses++;
            }
        }
        return 2 * witnesses > voters.size();
    }
}
