package dev.quorate.raft.election;

import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.replication.Progress;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends an epoch in good order. A chosen successor first catches up while writes go on. Then the leader drains: it takes
 * no more writes, and lets those that it has taken commit and reach the successor. Then it resigns.
 */
public final class HandOver {
    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final AdaptiveTimeouts adaptive;
    private final Replicator replicator;

    private int targetId = ReplicaKey.NO_ID;
    private long chosenAt;
    private long catchUpDeadline;
    private @Nullable String reason;
    private long drainDeadline;

    HandOver(
            Roles roles,
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            AdaptiveTimeouts adaptive,
            Replicator replicator) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.adaptive = adaptive;
        this.replicator = replicator;
    }

    /** Drains once this voter has caught up, unless the deadline comes first. */
    void aimAt(int voterId, long deadline) {
        targetId = voterId;
        chosenAt = clock.now();
        catchUpDeadline = deadline;
    }

    public void begin(String why) {
        if (reason == null) {
            reason = why;
            replicator.drain();
            drainDeadline = clock.now() + self.timeouts().fetchMs() + adaptive.slackMs();
        }
    }

    long poll() {
        if (reason == null && targetId == ReplicaKey.NO_ID) {
            return Clock.NEVER;
        }
        Progress target = replicator.tracker().findVoter(targetId);
        if (reason == null) {
            if (target == null || clock.now() >= catchUpDeadline) {
                targetId = ReplicaKey.NO_ID;
            } else if (!target.inRepair() && target.caughtUpSince(chosenAt)) {
                begin("it hands over to node " + targetId);
            }
        }
        if (reason == null) {
            return Clock.NEVER;
        }
        long logEnd = log.endOffset();
        boolean drained = replicator.highWatermark() == logEnd && (target == null || target.endOffset() == logEnd);
        if (drained || clock.now() >= drainDeadline) {
            List<Voter> successors = replicator.tracker().successors(targetId);
            // Those who are not named leave a whole election to the one who is.
            roles.resign(drained && target != null ? successors.subList(0, 1) : successors, reason);
        }
        return drainDeadline;
    }
}
