package dev.quorate.image.record;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Creates or replaces a partition. {@code directories} is parallel to {@code replicas}, or empty where the log has none. */
public record PartitionRecord(
        UUID topicId,
        int partitionId,
        int[] replicas,
        int[] isr,
        int[] removingReplicas,
        int[] addingReplicas,
        int leader,
        byte leaderRecoveryState,
        int leaderEpoch,
        int partitionEpoch,
        List<UUID> directories,
        int[] eligibleLeaderReplicas,
        int[] lastKnownElr)
        implements MetadataRecord {
    public static final int NO_LEADER = -1;
    public static final byte RECOVERED = 0;
    public static final byte RECOVERING = 1;

    private static final int[] NONE = {};

    /** A new partition: epochs at 0, and led by the first member of its ISR. */
    public static PartitionRecord created(
            UUID topicId, int partitionId, int[] replicas, int[] isr, List<UUID> directories) {
        int leader = isr.length == 0 ? NO_LEADER : isr[0];
        return new PartitionRecord(
                topicId, partitionId, replicas, isr, NONE, NONE, leader, RECOVERED, 0, 0, directories, NONE, NONE);
    }

    @Override
    public RecordType type() {
        return RecordType.PARTITION;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionRecord that
                && topicId.equals(that.topicId)
                && partitionId == that.partitionId
                && Arrays.equals(replicas, that.replicas)
                && Arrays.equals(isr, that.isr)
                && Arrays.equals(removingReplicas, that.removingReplicas)
                && Arrays.equals(addingReplicas, that.addingReplicas)
                && leader == that.leader
                && leaderRecoveryState == that.leaderRecoveryState
                && leaderEpoch == that.leaderEpoch
                && partitionEpoch == that.partitionEpoch
                && directories.equals(that.directories)
                && Arrays.equals(eligibleLeaderReplicas, that.eligibleLeaderReplicas)
                && Arrays.equals(lastKnownElr, that.lastKnownElr);
    }

    @Override
    public int hashCode() {
        return Objects.hash(
                topicId,
                partitionId,
                Arrays.hashCode(replicas),
                Arrays.hashCode(isr),
                Arrays.hashCode(removingReplicas),
                Arrays.hashCode(addingReplicas),
                leader,
                leaderRecoveryState,
                leaderEpoch,
                partitionEpoch,
                directories,
                Arrays.hashCode(eligibleLeaderReplicas),
                Arrays.hashCode(lastKnownElr));
    }

    @Override
    public String toString() {
        return "PartitionRecord[topicId=" + topicId + ", partitionId=" + partitionId + ", replicas="
                + Arrays.toString(replicas) + ", isr=" + Arrays.toString(isr) + ", removingReplicas="
                + Arrays.toString(removingReplicas) + ", addingReplicas=" + Arrays.toString(addingReplicas)
                + ", leader=" + leader + ", leaderRecoveryState=" + leaderRecoveryState + ", leaderEpoch=" + leaderEpoch
                + ", partitionEpoch=" + partitionEpoch + ", directories=" + directories + ", eligibleLeaderReplicas="
                + Arrays.toString(eligibleLeaderReplicas) + ", lastKnownElr=" + Arrays.toString(lastKnownElr) + "]";
    }
}
