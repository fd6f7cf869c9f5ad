package dev.quorate.raft.state;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.RaftConfig;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Timeouts;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Who this node is, and where it stands in the voter set that is in force. It changes nothing. */
public final class LocalReplica {
    private final RaftConfig config;
    private final long incarnation;
    private final ReplicatedLog log;

    public LocalReplica(RaftConfig config, long incarnation, ReplicatedLog log) {
        this.config = config;
        this.incarnation = incarnation;
        this.log = log;
    }

    public RaftConfig config() {
        return config;
    }

    public Timeouts timeouts() {
        return config.timeouts();
    }

    public ReplicaKey key() {
        return config.self();
    }

    public int id() {
        return config.self().id();
    }

    /** Random, and new at every start of the process. */
    public long incarnation() {
        return incarnation;
    }

    /** Whether it is a voter or may become one. A broker never does. */
    public boolean isController() {
        return config.participation() != RaftConfig.Participation.OBSERVER;
    }

    public boolean isVoter() {
        return isController() && voters().contains(key());
    }

    /**
     * Whether a request that names this voter is meant for this node. One with the voter's id and a new directory has
     * none of that voter's records or votes, and must not answer in its place.
     */
    public boolean isAddressee(ReplicaKey voter) {
        return voter.id() < 0 || voter.names(key());
    }

    public VoterSet voters() {
        return log.membership().voters();
    }

    public List<Voter> otherVoters() {
        return voters().without(id()).voters();
    }

    /** The entry that this node would like to have in the voter set. */
    public Voter ownEntry() {
        return new Voter(key(), config.endpoints(), VersionRange.SUPPORTED);
    }

    /** Whether a voter set's entry for this node says what this node would say. */
    public boolean isUpToDate(Voter entry) {
        return config.endpoints().isEmpty()
                || (Set.copyOf(entry.endpoints()).equals(Set.copyOf(config.endpoints()))
                        && entry.kraftVersions().min() == VersionRange.SUPPORTED.min()
                        && entry.kraftVersions().max() == VersionRange.SUPPORTED.max());
    }

    /** Where this node reaches that voter. */
    public Endpoint endpointOf(Voter voter) {
        return Objects.requireNonNull(Endpoint.choose(voter.endpoints(), config.listener()), "a voter has an endpoint");
    }

    /** Whether what a voter reports would send its peers elsewhere than its entry does. */
    public boolean changesAddress(Voter entry, Voter reported) {
        return !endpointOf(entry).address().equals(endpointOf(reported).address());
    }
}
