package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A walk over some of the partitions, in steps. It remembers only its place, so each step may read a newer image, and
 * keeps no older one alive. It meets once each partition that exists and matches when the walk gets there.
 */
public final class PartitionScan {
    /** A step visits about so many partitions at most. */
    public static final int VISITS_PER_STEP = 4096;

    /** Changing one partition copies its chunk, so a step that visits few of many must also end somewhere. */
    private static final int ROWS_PER_STEP = 16 * VISITS_PER_STEP;

    /** Reaching a topic takes about as long as reading so many rows. */
    private static final int ROWS_PER_TOPIC = 4;

    private final Predicate<Topics> anyMatch;
    private final boolean onlyUnsettled;
    private final PartitionTree.RowFilter filter;
    private @Nullable String topicName;
    private long nextPartition;
    private int visitsLeft;
    private int rowsLeft;

    private PartitionScan(Predicate<Topics> anyMatch, boolean onlyUnsettled, PartitionTree.RowFilter filter) {
        this.anyMatch = anyMatch;
        this.onlyUnsettled = onlyUnsettled;
        this.filter = filter;
    }

    /** The partitions that have a replica on any of the brokers. */
    public static PartitionScan onBrokers(int... brokers) {
        int[] sorted = Arrays.stream(brokers).sorted().toArray();
        return new PartitionScan(
                topics -> Arrays.stream(brokers)
                        .anyMatch(broker -> topics.load(broker).replicas() > 0),
                false,
                (chunk, row) -> {
                    for (int position = chunk.replicaCount(row) - 1; position >= 0; position--) {
                        if (Arrays.binarySearch(sorted, chunk.replica(row, position)) >= 0) {
                            return true;
                        }
                    }
                    return false;
                });
    }

    public static PartitionScan leaderless() {
        return new PartitionScan(
                topics -> topics.leaderlessCount() > 0,
                true,
                (chunk, row) -> chunk.leader(row) == PartitionRecord.NO_LEADER);
    }

    /** The partitions that their preferred replica does not lead, leaderless ones included. */
    public static PartitionScan imbalanced() {
        return new PartitionScan(
                topics -> topics.imbalancedCount() > 0,
                false,
                (chunk, row) -> chunk.leader(row) != chunk.preferredReplica(row));
    }

    /** The partitions whose leader, which may be {@link PartitionRecord#NO_LEADER}, passes the test. */
    public static PartitionScan ledBy(IntPredicate leader) {
        return new PartitionScan(topics -> true, false, (chunk, row) -> leader.test(chunk.leader(row)));
    }

    /** Whether a scan of any kind takes a single step. */
    public static boolean isShort(Topics topics) {
        return topics.partitionCount() < VISITS_PER_STEP;
    }

    /** Takes the next step, and returns whether that was the last. */
    public boolean step(Topics topics, PartitionVisitor visitor) {
        if (!anyMatch.test(topics)) {
            return true;
        }
        visitsLeft = VISITS_PER_STEP;
        rowsLeft = ROWS_PER_STEP;
        PartitionVisitor counting = (topic, partition) -> {
            visitsLeft--;
            visitor.visit(topic, partition);
        };
        return onlyUnsettled
                ? topics.unsettled.visitFrom(
                        topicName, name -> scan(Objects.requireNonNull(topics.byName(name)), counting))
                : topics.index.byName.visitFrom(topicName, topic -> scan(topic, counting));
    }

    /** Returns whether the step got to the end of the topic. */
    private boolean scan(Topic topic, PartitionVisitor visitor) {
        if (!topic.name().equals(topicName)) {
            topicName = topic.name();
            nextPartition = 0;
            rowsLeft -= ROWS_PER_TOPIC;
        }
        PartitionTree rows = topic.rows();
        for (int first = rows.nextChunk(0, nextPartition); first >= 0; first = rows.nextChunk(0, nextPartition)) {
            if (visitsLeft <= 0 || rowsLeft <= 0) {
                return false;
            }
            Chunk chunk = rows.chunkOf(first);
            chunk.scan(topic, first, filter, visitor);
            rowsLeft -= chunk.capacity();
            nextPartition = (long) first + PartitionTree.FAN_OUT;
        }
        return true;
    }
}
