package dev.quorate.raft;

/** Copies the leader's log, as a voter or as an observer. */
final class Follower implements Role {
    private final Core core;
    private final Fetcher fetcher;
    private final Rehearsal rehearsal;
    private final StockLeadersList stockLeadersList;
    private long excusedUntil = -1;

    Follower(Core core, Fetcher fetcher) {
        this.core = core;
        this.fetcher = fetcher;
        rehearsal = new Rehearsal(core);
        stockLeadersList = new StockLeadersList(core);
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
        if (core.isRetiring()) {
            return Core.NEVER;
        }
        long next = Math.min(fetcher.poll(), core.enrolment.poll(fetcher));
        rehearsal.poll(fetcher);
        stockLeadersList.poll(fetcher);
        excuseOwnPause();
        return Math.min(next, core.standWhenDue());
    }

    /** A timer that is long overdue says that this node was paused, not the leader. Its answer may be waiting. */
    private void excuseOwnPause() {
        int pulseMs = core.timeouts.pulseMs();
        if (core.now - core.timer.at() > pulseMs && core.timer.at() != excusedUntil) {
            core.timer.expectLeaderWithin(2L * pulseMs);
            excusedUntil = core.timer.at();
        }
    }
}
