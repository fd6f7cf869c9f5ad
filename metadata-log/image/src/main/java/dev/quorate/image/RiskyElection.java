package dev.quorate.image;

import dev.quorate.image.record.PartitionRecord;
import org.jspecify.annotations.Nullable;

/** The election of a partition's leader from outside its ISR. The records show it, whoever wrote them. */
public enum RiskyElection {
    /** The new leader may lack messages that were acknowledged. */
    UNCLEAN,
    /** The new leader has every committed message, and no other replica is in sync. */
    FROM_ELIGIBLE_REPLICAS;

    /** Null if the change from one state of a partition to the next is no such election. */
    public static @Nullable RiskyElection between(PartitionRecord before, PartitionRecord after) {
        int leader = after.leader();
        if (leader == before.leader()
                || leader == PartitionRecord.NO_LEADER
                || Ints.indexOf(before.isr(), leader) >= 0) {
            return null;
        }
        boolean recovers = after.leaderRecoveryState() == PartitionRecord.RECOVERING;
        boolean beginsToRecover = recovers && before.leaderRecoveryState() != PartitionRecord.RECOVERING;
        if (!beginsToRecover && Ints.indexOf(before.eligibleLeaderReplicas(), leader) >= 0) {
            return FROM_ELIGIBLE_REPLICAS;
        }
        // Otherwise the replica caught up and took over in one step, as at the end of a reassignment.
        return recovers ? UNCLEAN : null;
    }
}
