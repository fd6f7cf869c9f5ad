package dev.quorate.raft.election;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Asks in rounds of pre-votes whether it would be elected, before it raises the epoch. Without this, a voter that is
 * cut off would raise its epoch again and again, and unseat a working leader when it comes back. A repair relies on it
 * too: no candidate is more than one epoch ahead of a majority.
 *
 * <p>A pre-vote promises nothing and stores nothing. So the node goes on fetching meanwhile, and one answer from the
 * leader makes it a follower again.
 */
final class Prospective implements Role {
    private final Roles roles;
    private final ElectionTimer timer;
    private final RoleFactory factory;
    private final @Nullable Fetcher fetcher;
    private @Nullable VoteRound round;

    Prospective(Roles roles, ElectionTimer timer, RoleFactory factory, @Nullable Fetcher fetcher) {
        this.roles = roles;
        this.timer = timer;
        this.factory = factory;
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
        return round != null && !round.isLost();
    }

    void dropRound() {
        round = null;
    }

    @Override
    public long poll() {
        if (!roles.mayStand()) {
            roles.withdraw();
            return Clock.NEVER;
        }
        long next = fetcher == null ? Clock.NEVER : fetcher.poll();
        if (timer.isDue() && (round == null || !round.isWon())) {
            timer.beginRound();
            round = factory.voteRound(/* preVote= */ true);
        }
        if (round != null) {
            next = Math.min(next, round.poll());
            if (round.isWon()) {
                roles.becomeCandidate();
            }
        }
        return Math.min(next, timer.at());
    }
}
