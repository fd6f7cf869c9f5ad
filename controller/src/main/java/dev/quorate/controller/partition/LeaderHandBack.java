package dev.quorate.controller.partition;

import dev.quorate.controller.decision.ControllerTask;
import dev.quorate.image.PartitionScan;
import dev.quorate.image.Topic;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands partitions back to their preferred leaders soon after those have caught up. It walks round the imbalanced
 * partitions, one bounded step a period, which spares both the controller and the broker that takes them.
 */
public final class LeaderHandBack implements ControllerTask {
    public static final long PERIOD_MS = 250;

    /** A broker that is still copying other partitions, or that has only just started, would lead badly. */
    static final long IN_SYNC_FOR_MS = 5_000;

    /** One replica that never catches up must not keep a broker from leading the others. */
    static final long LONGEST_WAIT_MS = 60_000;

    private static final Logger LOG = LoggerFactory.getLogger(LeaderHandBack.class);

    /** A broker that is the preferred leader of partitions which it does not lead. */
    private static final class Claimant {
        /** Since when it has been in the ISR of any of them, or -1. */
        long waitingSinceMs = -1;

        long lastLaggingMs = Long.MIN_VALUE / 2;
        boolean waitedInThisRound;
    }

    private final EffectiveConfigs configs;
    private final PendingEvictions evictions;
    private final Map<Integer, Claimant> claimants = new HashMap<>();
    private PartitionScan round = PartitionScan.imbalanced();
    private long nextStepMs = Long.MIN_VALUE;

    public LeaderHandBack(EffectiveConfigs configs, PendingEvictions evictions) {
        this.configs = configs;
        this.evictions = evictions;
    }

    public void reset() {
        claimants.clear();
        round = PartitionScan.imbalanced();
    }

    @Override
    public Decision<Boolean> run(Head head) {
        long nowMs = head.monotonicMs();
        // A task that wrote is run again at once.
        if (nowMs < nextStepMs) {
            return Decision.answer(true);
        }
        nextStepMs = nowMs + PERIOD_MS;
        var changes = new PartitionChanges(evictions.foresee(head.image()), configs);
        if (round.step(head.image().topics(), (topic, index) -> visit(changes, topic, index, nowMs))) {
            round = PartitionScan.imbalanced();
            claimants.values().removeIf(claimant -> !claimant.waitedInThisRound);
            claimants.values().forEach(claimant -> claimant.waitedInThisRound = false);
        }
        if (!changes.records().isEmpty()) {
            LOG.info(
                    "Moving {} partitions to their preferred leaders",
                    changes.records().size());
        }
        return Decision.inSteps(changes.records(), true);
    }

    private void visit(PartitionChanges changes, Topic topic, int index, long nowMs) {
        int preferred = topic.preferredReplica(index);
        if (!changes.brokers().isActive(preferred)) {
            return;
        }
        Claimant claimant = claimants.computeIfAbsent(preferred, id -> new Claimant());
        if (!topic.isrContains(index, preferred)) {
            // A replica that is being added says nothing of how the broker is doing.
            if (!topic.isReassigning(index)) {
                claimant.lastLaggingMs = nowMs;
            }
            return;
        }
        claimant.waitedInThisRound = true;
        if (claimant.waitingSinceMs < 0) {
            claimant.waitingSinceMs = nowMs;
        }
        if (nowMs - Math.max(claimant.waitingSinceMs, claimant.lastLaggingMs) >= IN_SYNC_FOR_MS
                || nowMs - claimant.waitingSinceMs >= LONGEST_WAIT_MS) {
            changes.settle(changes.edit(topic, index).favourPreferredLeader());
        }
    }
}
