package dev.quorate.raft;

/** Takes a voter out. A leader that removes itself serves until that commits, without counting its own copy. */
final class VoterRemoval implements VoterChange {
    private final Core core;
    private final ReplicaKey key;
    private final LiveMajority liveMajority;

    VoterRemoval(Core core, Leader leader, ReplicaKey key) {
        this.core = core;
        this.key = key;
        liveMajority = new LiveMajority(core, leader);
    }

    @Override
    public Step next() {
        if (!core.ledger.membership().isDynamic()) {
            return VoterChange.refuseStatic();
        }
        VoterSet voters = core.voters();
        Voter entry = voters.find(key.id());
        if (entry == null) {
            return Step.refuse(
                    RaftError.VOTER_NOT_FOUND,
                    "Node " + key.id() + " is not a voter. The voters are " + voters.ids() + ".");
        }
        if (!entry.key().equals(key)) {
            return Step.refuse(
                    RaftError.VOTER_NOT_FOUND,
                    "Voter " + key.id() + " has another directory id. 'metadata-quorum describe --status' shows it.");
        }
        if (voters.size() == 1) {
            return Step.refuse(RaftError.INVALID_REQUEST, "The only voter cannot be removed. Add another first.");
        }
        return liveMajority.appendIfHeld(voters.without(key.id()));
    }
}
