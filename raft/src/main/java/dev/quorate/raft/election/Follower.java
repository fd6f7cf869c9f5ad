package dev.quorate.raft.election;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.membership.OwnVoterEntry;
import dev.quorate.raft.membership.StockLeaderListChange;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;

/** Copies the leader's log, as a voter or as an observer. */
public final class Follower implements Role {
    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private final ElectionTimer timer;
    private final Fetcher fetcher;
    private final OwnVoterEntry ownEntry;
    private final ConnectionWarmer warmer;
    private final StockLeaderListChange listChange;
    private long excusedUntil = -1;

    public Follower(
            Roles roles,
            Clock clock,
            LocalReplica self,
            ElectionTimer timer,
            Fetcher fetcher,
            OwnVoterEntry ownEntry,
            ConnectionWarmer warmer,
            StockLeaderListChange listChange) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
        this.timer = timer;
        this.fetcher = fetcher;
        this.ownEntry = ownEntry;
        this.warmer = warmer;
        this.listChange = listChange;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.FOLLOWER;
    }

    @Override
    public Fetcher fetcher() {
        return fetcher;
    }

    @Override
    public long poll() {
        // A node that is shutting down leaves as soon as it knows a leader, and need not dial it.
        if (roles.isShuttingDown()) {
            return Clock.NEVER;
        }
        long next = Math.min(fetcher.poll(), ownEntry.poll(fetcher));
        warmer.poll(fetcher);
        listChange.poll(fetcher);
        excuseOwnPause();
        return Math.min(next, roles.standWhenDue());
    }

    /** A timer that is long overdue says that this node was paused, not the leader. Its answer may be waiting. */
    private void excuseOwnPause() {
        int fetchWaitMs = self.timeouts().fetchWaitMs();
        if (clock.now() - timer.at() > fetchWaitMs && timer.at() != excusedUntil) {
            timer.expectLeaderWithin(2L * fetchWaitMs);
            excusedUntil = timer.at();
        }
    }
}
