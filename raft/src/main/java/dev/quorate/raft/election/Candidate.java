package dev.quorate.raft.election;

import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.state.Clock;

/** Has voted for itself in a new epoch, and asks the others to. It is never resumed after a restart. */
final class Candidate implements Role {
    private final Roles roles;
    private final VoteRound round;

    Candidate(Roles roles, VoteRound round) {
        this.roles = roles;
        this.round = round;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.CANDIDATE;
    }

    @Override
    public long poll() {
        if (!roles.mayStand()) {
            roles.withdraw();
            return Clock.NEVER;
        }
        if (round.isWon()) {
            roles.becomeLeader(round.granted());
            return Clock.NEVER;
        }
        return Math.min(round.poll(), roles.standWhenDue());
    }
}
