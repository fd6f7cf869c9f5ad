package dev.quorate.controller.dispatch;

import dev.quorate.node.role.Committed;
import dev.quorate.node.role.Proposal;
import dev.quorate.node.role.Quorum;
import dev.quorate.node.role.Replica;
import dev.quorate.raft.RaftStatus;
import java.util.List;

/**
 * Says when a standby answers reads from its own image. A node that has led answers none until it has caught up with a
 * successor: clients that still take it for the leader would believe whatever it said.
 */
final class StandbyReads implements Replica.Listener {
    private static final int NEVER = -1;

    private final Replica replica;
    private final Quorum quorum;

    private volatile int ledEpoch = NEVER;
    private long successorOffset = NEVER;

    StandbyReads(Replica replica, Quorum quorum) {
        this.replica = replica;
        this.quorum = quorum;
    }

    /** If not, a read is proposed: the active controller confirms it, and any other node refuses it. */
    boolean apply() {
        return ledEpoch == NEVER
                && replica.committed() != null
                && quorum.status().state() != RaftStatus.State.LEADER;
    }

    @Override
    public List<Proposal<?>> onActive(int epoch) {
        ledEpoch = epoch;
        successorOffset = NEVER;
        return List.of();
    }

    @Override
    public void onCommitted(Committed committed, boolean skippedHistory) {
        if (ledEpoch == NEVER || committed.epoch() <= ledEpoch) {
            return;
        }
        if (successorOffset == NEVER) {
            successorOffset = quorum.status().leaderHighWatermark();
        }
        if (committed.endOffset() >= successorOffset) {
            ledEpoch = NEVER;
        }
    }
}
