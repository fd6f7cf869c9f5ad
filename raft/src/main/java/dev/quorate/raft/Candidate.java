package dev.quorate.raft;

/** Has voted for itself in a new epoch, and asks the others to. It is never resumed after a restart. */
final class Candidate implements Role {
    private final Core core;
    private final Ballot ballot;

    Candidate(Core core) {
        this.core = core;
        ballot = Ballot.ofVotes(core);
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.CANDIDATE;
    }

    @Override
    public long poll() {
        if (!core.mayStand()) {
            core.become(new Unattached(core));
            return core.now;
        }
        if (ballot.isWon()) {
            core.becomeLeader(ballot.granted());
            return core.now;
        }
        return Math.min(ballot.poll(), core.standWhenDue());
    }
}
