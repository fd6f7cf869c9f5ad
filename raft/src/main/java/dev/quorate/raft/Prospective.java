package dev.quorate.raft;

import org.jspecify.annotations.Nullable;

/**
 * Asks whether it would be elected, in rounds, before it raises the epoch. This promises nothing and stores nothing, so
 * it goes on fetching meanwhile, and one answer from the leader makes it a follower again.
 */
final class Prospective implements Role {
    private final Core core;
    private final @Nullable Fetcher fetcher;
    private @Nullable Ballot ballot;

    Prospective(Core core, @Nullable Fetcher fetcher) {
        this.core = core;
        this.fetcher = fetcher;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.PROSPECTIVE;
    }

    @Override
    public @Nullable Fetcher fetcher() {
        return fetcher;
    }

    boolean isAsking() {
        return ballot != null && !ballot.isLost();
    }

    void withdraw() {
        ballot = null;
    }

    @Override
    public long poll() {
        if (!core.mayStand()) {
            core.become(fetcher == null ? new Unattached(core) : new Follower(core, fetcher));
            return core.now;
        }
        long next = fetcher == null ? Core.NEVER : fetcher.poll();
        if (core.timer.isDue() && (ballot == null || !ballot.isWon())) {
            core.timer.beginRound();
            ballot = Ballot.ofPreVotes(core);
        }
        if (ballot != null) {
            next = Math.min(next, ballot.poll());
            if (ballot.isWon()) {
                core.becomeCandidate();
            }
        }
        return Math.min(next, core.timer.at());
    }
}
