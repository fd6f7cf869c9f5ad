package dev.quorate.image.record;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Changes the fields of a partition that are not null. Replay adds 1 to the partition epoch, and 1 to the leader epoch if a leader is given, even the same one. */
public record PartitionChangeRecord(
        UUID topicId,
        int partitionId,
        int @Nullable [] isr,
        int leader,
        int @Nullable [] replicas,
        int @Nullable [] removingReplicas,
        int @Nullable [] addingReplicas,
        byte leaderRecoveryState,
        @Nullable List<UUID> directories,
        int @Nullable [] eligibleLeaderReplicas,
        int @Nullable [] lastKnownElr)
        implements MetadataRecord {
    public static final int LEADER_UNCHANGED = -2;
    public static final byte RECOVERY_UNCHANGED = -1;

    public static Builder of(UUID topicId, int partitionId) {
        return new Builder(topicId, partitionId);
    }

    /** Whether no field is given, so that replay would only raise the partition epoch. */
    public boolean isEmpty() {
        return isr == null
                && leader == LEADER_UNCHANGED
                && replicas == null
                && removingReplicas == null
                && addingReplicas == null
                && leaderRecoveryState == RECOVERY_UNCHANGED
                && directories == null
                && eligibleLeaderReplicas == null
                && lastKnownElr == null;
    }

    /** Starts with every field unchanged. */
    public static final class Builder {
        private final UUID topicId;
        private final int partitionId;
        private int @Nullable [] isr;
        private int leader = LEADER_UNCHANGED;
        private int @Nullable [] replicas;
        private int @Nullable [] removingReplicas;
        private int @Nullable [] addingReplicas;
        private byte leaderRecoveryState = RECOVERY_UNCHANGED;
        private @Nullable List<UUID> directories;
        private int @Nullable [] eligibleLeaderReplicas;
        private int @Nullable [] lastKnownElr;

        private Builder(UUID topicId, int partitionId) {
            this.topicId = topicId;
            this.partitionId = partitionId;
        }

        public Builder isr(int @Nullable [] value) {
            isr = value;
            return this;
        }

        public Builder leader(int value) {
            leader = value;
            return this;
        }

        public Builder replicas(int @Nullable [] value) {
            replicas = value;
            return this;
        }

        public Builder removingReplicas(int @Nullable [] value) {
            removingReplicas = value;
            return this;
        }

        public Builder addingReplicas(int @Nullable [] value) {
            addingReplicas = value;
            return this;
        }

        public Builder leaderRecoveryState(byte value) {
            leaderRecoveryState = value;
            return this;
        }

        public Builder directories(@Nullable List<UUID> value) {
            directories = value;
            return this;
        }

        public Builder eligibleLeaderReplicas(int @Nullable [] value) {
            eligibleLeaderReplicas = value;
            return this;
        }

        public Builder lastKnownElr(int @Nullable [] value) {
            lastKnownElr = value;
            return this;
        }

        public PartitionChangeRecord build() {
            return new PartitionChangeRecord(
                    topicId,
                    partitionId,
                    isr,
                    leader,
                    replicas,
                    removingReplicas,
                    addingReplicas,
                    leaderRecoveryState,
                    directories,
                    eligibleLeaderReplicas,
                    lastKnownElr);
        }
    }

    @Override
    public RecordType type() {
        return RecordType.PARTITION_CHANGE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionChangeRecord that
                && topicId.equals(that.topicId)
                && partitionId == that.partitionId
                && Arrays.equals(isr, that.isr)
                && leader == that.leader
                && Arrays.equals(replicas, that.replicas)
                && Arrays.equals(removingReplicas, that.removingReplicas)
                && Arrays.equals(addingReplicas, that.addingReplicas)
                && leaderRecoveryState == that.leaderRecoveryState
                && Objects.equals(directories, that.directories)
                && Arrays.equals(eligibleLeaderReplicas, that.eligibleLeaderReplicas)
                && Arrays.equals(lastKnownElr, that.lastKnownElr);
    }

    @Override
    public int hashCode() {
        return Objects.hash(
                topicId,
                partitionId,
                Arrays.hashCode(isr),
                leader,
                Arrays.hashCode(replicas),
                Arrays.hashCode(removingReplicas),
                Arrays.hashCode(addingReplicas),
                leaderRecoveryState,
                directories,
                Arrays.hashCode(eligibleLeaderReplicas),
                Arrays.hashCode(lastKnownElr));
    }

    @Override
    public String toString() {
        return "PartitionChangeRecord[topicId=" + topicId + ", partitionId=" + partitionId + ", isr="
                + Arrays.toString(isr) + ", leader=" + leader + ", replicas=" + Arrays.toString(replicas)
                + ", removingReplicas=" + Arrays.toString(removingReplicas) + ", addingReplicas="
                + Arrays.toString(addingReplicas) + ", leaderRecoveryState=" + leaderRecoveryState + ", directories="
                + directories + ", eligibleLeaderReplicas=" + Arrays.toString(eligibleLeaderReplicas)
                + ", lastKnownElr=" + Arrays.toString(lastKnownElr) + "]";
    }
}
