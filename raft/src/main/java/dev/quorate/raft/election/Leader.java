package dev.quorate.raft.election;

import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.membership.VoterChanges;
import dev.quorate.raft.membership.VoterListChange;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;

/** Leads an epoch. It drives replication and voter changes, and decides when to step down. */
public final class Leader implements Role {
    private final Clock clock;
    private final ReplicatedLog log;
    private final OwnAddress ownAddress;
    private final AdaptiveTimeouts adaptive;
    private final Replicator replicator;
    private final VoterChanges changes;
    private final VoterListChange listChange;
    private final HandOver handOver;
    private final CheckQuorum checkQuorum;

    public Leader(
            Roles roles,
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            OwnAddress ownAddress,
            AdaptiveTimeouts adaptive,
            ElectionTimer timer,
            Replicator replicator,
            VoterChanges changes,
            VoterListChange listChange) {
        this.clock = clock;
        this.log = log;
        this.ownAddress = ownAddress;
        this.adaptive = adaptive;
        this.replicator = replicator;
        this.changes = changes;
        this.listChange = listChange;
        handOver = new HandOver(roles, clock, self, log, adaptive, replicator);
        checkQuorum = new CheckQuorum(roles, clock, self, log, adaptive, timer, replicator, handOver);
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.LEADER;
    }

    public Replicator replicator() {
        return replicator;
    }

    public VoterChanges changes() {
        return changes;
    }

    public HandOver handOver() {
        return handOver;
    }

    @Override
    public long poll() {
        if (replicator.highWatermark() >= 0) {
            adaptive.onLeaderWorks();
        }
        listChange.poll();
        long next = changes.poll();
        next = Math.min(next, replicator.poll());
        if (!replicator.tracker().leaderIsVoter() && replicator.highWatermark() >= 0 && log.membershipIsCommitted()) {
            handOver.begin("it is no longer a voter");
        }
        if (clock.now() >= checkQuorum.deadline() && !checkQuorum.check()) {
            return Clock.NEVER;
        }
        return Math.min(Math.min(next, checkQuorum.deadline()), handOver.poll());
    }

    /** Answers everything that was waiting. */
    void close(Leadership current) {
        if (replicator.highWatermark() < 0) {
            ownAddress.onLedWithoutMajority();
        }
        replicator.close(current);
        changes.close();
    }
}
