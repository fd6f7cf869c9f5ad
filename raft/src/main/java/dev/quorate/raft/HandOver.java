package dev.quorate.raft;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends an epoch in good order. A chosen successor first catches up while writes go on. Then the leader drains: it takes
 * no more writes, and lets those that it has taken commit and reach the successor. Then it resigns.
 */
final class HandOver {
    private final Core core;
    private final Leader leader;
    private final Roster roster;
    private int targetId = ReplicaKey.NO_ID;
    private long chosenAt;
    private long catchUpDeadline;
    private @Nullable String reason;
    private long drainDeadline;

    HandOver(Core core, Leader leader, Roster roster) {
        this.core = core;
        this.leader = leader;
        this.roster = roster;
    }

    boolean isDraining() {
        return reason != null;
    }

    /** Drains once this voter has caught up, unless the deadline comes first. */
    void aimAt(int voterId, long deadline) {
        targetId = voterId;
        chosenAt = core.now;
        catchUpDeadline = deadline;
    }

    void begin(String why) {
        if (reason == null) {
            reason = why;
            drainDeadline = core.now + core.timeouts.fetchMs() + core.patience.slackMs();
        }
    }

    long poll() {
        if (reason == null && targetId == ReplicaKey.NO_ID) {
            return Core.NEVER;
        }
        Progress target = roster.findVoter(targetId);
        if (reason == null) {
            if (target == null || core.now >= catchUpDeadline) {
                targetId = ReplicaKey.NO_ID;
            } else if (!target.inRepair && target.caughtUpSince(chosenAt)) {
                begin("it hands over to node " + targetId);
            }
        }
        if (reason == null) {
            return Core.NEVER;
        }
        long logEnd = core.ledger.log.endOffset();
        boolean drained = leader.highWatermark() == logEnd && (target == null || target.endOffset == logEnd);
        if (drained || core.now >= drainDeadline) {
            List<Voter> successors = roster.successors(targetId);
            // Those who are not named leave a whole election to the one who is.
            core.resign(drained && target != null ? successors.subList(0, 1) : successors, reason);
        }
        return drainDeadline;
    }
}
