package dev.quorate.controller.partition;

import dev.quorate.image.PartitionScan;
import dev.quorate.image.Topic;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.node.catalog.config.EffectiveConfigs;
import dev.quorate.node.role.Decision;
import dev.quorate.node.role.Head;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** Applies one rule to partitions all over the cluster, in steps of bounded time and memory. It runs once. */
public final class PartitionSweep {
    /** What follows the last step, in the same decision. */
    @FunctionalInterface
    public interface Ending<R> {
        /**
         * Decides what follows.
         *
         * @param head the state before the last step
         * @param records the last step's, which the decision must begin with. The list can be added to.
         */
        Decision<R> decide(Head head, List<MetadataRecord> records);
    }

    @FunctionalInterface
    interface Rule {
        void apply(PartitionChanges changes, Topic topic, int index);
    }

    private final EffectiveConfigs configs;
    private final PendingEvictions evictions;
    private final PartitionScan scan;
    private final Rule rule;
    private final Map<Integer, List<MetadataRecord>> outcomes = new TreeMap<>();
    private int changed;

    PartitionSweep(EffectiveConfigs configs, PendingEvictions evictions, PartitionScan scan, Rule rule) {
        this.configs = configs;
        this.evictions = evictions;
        this.scan = scan;
        this.rule = rule;
    }

    /** From the first step on, this sweep and other decisions see each broker as its outcome's records will leave it. */
    PartitionSweep asEvictionOf(int[] brokers, IntFunction<List<MetadataRecord>> outcome) {
        for (int broker : brokers) {
            outcomes.put(broker, outcome.apply(broker));
        }
        return this;
    }

    /** How many partitions have changed so far. */
    int changed() {
        return changed;
    }

    /** The same as a sentence for the log. */
    public String summary() {
        return changed == 1 ? "1 partition changes" : changed + " partitions change";
    }

    /** Takes the first step, which in a small cluster is also the last. */
    public <R> Decision<R> run(Head head, Ending<R> ending) {
        return new Steps<>(ending, true).decide(head);
    }

    /** As {@link #run}, for work that any number of clients may ask for. In a large cluster it waits its turn. */
    <R> Decision<R> runInTurn(Head head, Ending<R> ending) {
        var steps = new Steps<>(ending, false);
        return PartitionScan.isShort(head.image().topics())
                ? steps.decide(head)
                : Decision.unfinished(List.of(), steps);
    }

    private final class Steps<R> implements Decision.Rest<R> {
        private final Ending<R> ending;
        private final boolean urgent;

        Steps(Ending<R> ending, boolean urgent) {
            this.ending = ending;
            this.urgent = urgent;
        }

        @Override
        public Decision<R> decide(Head head) {
            outcomes.forEach(evictions::begin);
            PartitionChanges changes;
            boolean finished = true;
            try {
                var step = new PartitionChanges(evictions.foresee(head.image()), configs);
                finished = scan.step(head.image().topics(), (topic, index) -> rule.apply(step, topic, index));
                changes = step;
            } finally {
                // Also after a fault, or the brokers could never be fenced or replaced again.
                if (finished) {
                    abandon();
                }
            }
            changed += changes.records().size();
            if (!finished) {
                return Decision.unfinished(changes.records(), this);
            }
            return ending.decide(head, changes.records());
        }

        @Override
        public boolean isUrgent() {
            return urgent;
        }

        @Override
        public void abandon() {
            outcomes.keySet().forEach(evictions::end);
        }
    }
}
