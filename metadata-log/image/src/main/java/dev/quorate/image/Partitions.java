package dev.quorate.image;

import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What partition records mean: how a change merges into a partition, and which states are valid. */
final class Partitions {
    private Partitions() {}

    static boolean isReassigning(PartitionRecord partition) {
        return partition.addingReplicas().length > 0 || partition.removingReplicas().length > 0;
    }

    static boolean hasElr(PartitionRecord partition) {
        return partition.eligibleLeaderReplicas().length > 0 || partition.lastKnownElr().length > 0;
    }

    static PartitionRecord merge(PartitionRecord old, PartitionChangeRecord change) {
        boolean sameLeader = change.leader() == PartitionChangeRecord.LEADER_UNCHANGED;
        int[] replicas = either(change.replicas(), old.replicas());
        List<UUID> directories = change.directories() == null ? old.directories() : change.directories();
        if (directories.size() != replicas.length
                && (change.directories() == null || change.replicas() == null)
                && allMigrating(directories)) {
            // Before the log had directories, a change of replicas came without them.
            directories = List.of();
        }
        return new PartitionRecord(
                old.topicId(),
                old.partitionId(),
                replicas,
                either(change.isr(), old.isr()),
                either(change.removingReplicas(), old.removingReplicas()),
                either(change.addingReplicas(), old.addingReplicas()),
                sameLeader ? old.leader() : change.leader(),
                change.leaderRecoveryState() == PartitionChangeRecord.RECOVERY_UNCHANGED
                        ? old.leaderRecoveryState()
                        : change.leaderRecoveryState(),
                sameLeader ? old.leaderEpoch() : old.leaderEpoch() + 1,
                old.partitionEpoch() + 1,
                directories,
                either(change.eligibleLeaderReplicas(), old.eligibleLeaderReplicas()),
                either(change.lastKnownElr(), old.lastKnownElr()));
    }

    static void check(PartitionRecord partition, String topicName) {
        int directories = partition.directories().size();
        byte recovery = partition.leaderRecoveryState();
        if (partition.partitionId() < 0) {
            throw bad(partition, topicName, "a negative number");
        }
        if (directories != 0 && directories != partition.replicas().length) {
            throw bad(
                    partition,
                    topicName,
                    directories + " directories for " + partition.replicas().length + " replicas");
        }
        if (recovery != PartitionRecord.RECOVERED && recovery != PartitionRecord.RECOVERING) {
            throw bad(partition, topicName, "the unknown leader recovery state " + recovery);
        }
    }

    static PartitionRecord withDirectories(PartitionRecord p, List<UUID> directories) {
        return new PartitionRecord(
                p.topicId(),
                p.partitionId(),
                p.replicas(),
                p.isr(),
                p.removingReplicas(),
                p.addingReplicas(),
                p.leader(),
                p.leaderRecoveryState(),
                p.leaderEpoch(),
                p.partitionEpoch(),
                directories,
                p.eligibleLeaderReplicas(),
                p.lastKnownElr());
    }

    private static boolean allMigrating(List<UUID> directories) {
        return Collections.frequency(directories, Directories.MIGRATING) == directories.size();
    }

    private static int[] either(int @Nullable [] changed, int[] old) {
        return changed == null ? old : changed;
    }

    private static BadRecordException bad(PartitionRecord partition, String topicName, String fault) {
        return new BadRecordException(
                "A record gives partition " + partition.partitionId() + " of topic " + topicName + " " + fault + ".");
    }
}
