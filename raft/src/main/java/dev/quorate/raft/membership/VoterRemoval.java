package dev.quorate.raft.membership;

import dev.quorate.raft.RaftError;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;

/** Takes a voter out. A leader that removes itself serves until that commits, without counting its own copy. */
final class VoterRemoval implements VoterChange {
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final ReplicaKey key;
    private final LiveMajority liveMajority;

    VoterRemoval(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            AdaptiveTimeouts adaptive,
            Replicator replicator,
            ReplicaKey key) {
        this.self = self;
        this.log = log;
        this.key = key;
        liveMajority = new LiveMajority(clock, adaptive, replicator);
    }

    @Override
    public Step next() {
        if (!log.membership().isDynamic()) {
            return VoterChange.refuseStatic();
        }
        VoterSet voters = self.voters();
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
