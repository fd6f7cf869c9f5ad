package dev.quorate.controller.liveness;

import dev.quorate.image.record.RegisterBrokerRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The leader's record of which brokers each voter has lost. A voter repeats its report for as long as it holds. */
final class LossReports {
    private static final long COUNTS_FOR_MS = 250;

    private record Report(Map<Integer, Long> brokerEpochs, long receivedMs) {}

    private final Map<Integer, Report> byVoter = new HashMap<>();

    void replace(int voter, List<LostBroker> brokers, long nowMs) {
        Map<Integer, Long> epochs = new HashMap<>();
        for (LostBroker broker : brokers) {
            epochs.put(broker.id(), broker.epoch());
        }
        byVoter.put(voter, new Report(epochs, nowMs));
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
