package dev.quorate.monitor;

import dev.quorate.image.Change;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.RiskyElection;
import dev.quorate.image.Topic;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Replica;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Counts and logs one kind of risky election as it commits. Every controller does, so the record outlives the leader
 * that held it. A commit without any costs one comparison.
 */
final class ElectionLog implements Replica.Listener {
    static final int MOST_NAMED = 100;

    private final RiskyElection kind;
    private final Executor background;
    private final Consumer<String> log;
    private final AtomicLong count = new AtomicLong();
    private MetadataImage previous = MetadataImage.EMPTY;

    ElectionLog(RiskyElection kind, Executor background, Consumer<String> log) {
        this.kind = kind;
        this.background = background;
        this.log = log;
    }

    /** Since this node caught up. What it replayed before that happened in an earlier run. */
    long count() {
        return count.get();
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        MetadataImage before = previous;
        previous = committed.image();
        long held = previous.topics().elections(kind) - before.topics().elections(kind);
        if (held > 0 && !skippedHistory) {
            count.addAndGet(held);
            // Described here, since a task that waited behind a large answer would keep both images in memory.
            String line = describe(held, before, committed);
            background.execute(() -> log.accept(line));
        }
    }

    @Override
    public void onUnloaded(Committed remains) {
        previous = remains.image();
    }

    private String describe(long held, MetadataImage before, Committed after) {
        List<String> named = new ArrayList<>();
        for (Change<Topic> topic : ImageChanges.between(before, after.image()).topics()) {
            if (named.size() < MOST_NAMED) {
                ImageChanges.forEachPartition(
                        topic, change -> name(topic.latest().name(), change, named));
            }
        }
        String partitions = held + (held == 1 ? " partition" : " partitions");
        return (kind == RiskyElection.UNCLEAN
                        ? "Unclean leader election in " + partitions + ", which may have lost acknowledged messages"
                        : "Leader elected from the eligible leader replicas in " + partitions
                                + ", as no replica was in sync")
                + ", by offset " + (after.endOffset() - 1) + ": " + String.join(", ", named)
                + (named.size() < held ? " ... 'quorate history' lists them all." : ".");
    }

    private void name(String topic, Change<PartitionRecord> change, List<String> named) {
        PartitionRecord before = change.before();
        PartitionRecord after = change.after();
        if (before != null
                && after != null
                && named.size() < MOST_NAMED
                && RiskyElection.between(before, after) == kind) {
            named.add(topic + "-" + after.partitionId() + " (leader " + after.leader() + "; the ISR was "
                    + Arrays.toString(before.isr()) + ", the ELR " + Arrays.toString(before.eligibleLeaderReplicas())
                    + ")");
        }
    }
}
