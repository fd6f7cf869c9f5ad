package dev.quorate.raft.membership;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Membership;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.replication.Progress;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import org.jspecify.annotations.Nullable;

/** Makes a voter of an observer that has caught up, can be reached where it says, and speaks this quorum's version. */
final class VoterAddition implements VoterChange {
    private static final String NO_VERSIONS = "it has not stated its versions";

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private final Replicator replicator;

    private final RaftRequest.AddVoter request;
    private final LiveMajority liveMajority;
    private final String name;
    private final long appearBy;
    private @Nullable AddressProbe address;
    private boolean versionsAsked;
    private @Nullable Reply versions;

    VoterAddition(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            Peers peers,
            OwnAddress ownAddress,
            AdaptiveTimeouts adaptive,
            Replicator replicator,
            RaftRequest.AddVoter request) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.peers = peers;
        this.ownAddress = ownAddress;
        this.replicator = replicator;
        this.request = request;

        liveMajority = new LiveMajority(clock, adaptive, replicator);
        name = "Node " + request.voter().id();
        appearBy = clock.now() + adaptive.requestMs();
    }

    @Override
    public Step next() {
        Membership membership = log.membership();
        if (!membership.isDynamic()) {
            return VoterChange.refuseStatic();
        }
        if (membership.voters().find(request.voter().id()) != null) {
            return Step.refuse(
                    RaftError.DUPLICATE_VOTER,
                    name + " is a voter already. If its disk was replaced, use 'metadata-quorum replace-controller'.");
        }
        Endpoint endpoint = Endpoint.choose(request.endpoints(), self.config().listener());
        if (request.voter().id() < 0
                || endpoint == null
                || !endpoint.listener().equalsIgnoreCase(self.config().listener())) {
            return Step.refuse(
                    RaftError.INVALID_REQUEST,
                    "A new voter needs a node id and an address for the listener "
                            + self.config().listener() + ".");
        }
        Progress observer = replicator.tracker().findObserver(request.voter());
        if (observer == null
                || !observer.key().hasDirectory()
                || !observer.fetchedSince(replicator.tracker().recently())) {
            String absent = name + " is not fetching from the leader, or not with that directory id. Start it as a"
                    + " controller with controller.quorum.bootstrap.servers set, then add it.";
            return clock.now() < appearBy
                    ? new Wait(appearBy, absent)
                    : Step.refuse(RaftError.REQUEST_TIMED_OUT, absent);
        }
        if (observer.inRepair()) {
            return Step.refuse(RaftError.INVALID_REQUEST, name + " is in repair. Add it when that is over.");
        }
        if (!observer.caughtUpSince(replicator.tracker().recently())) {
            return new Wait(
                    clock.now() + self.timeouts().fetchMs(),
                    name + " has not caught up with the log yet. Try again later.");
        }
        if (address == null) {
            address = new AddressProbe(
                    clock,
                    self,
                    peers,
                    ownAddress,
                    observer.key(),
                    endpoint,
                    replicator.leadership().epoch());
        }
        String obstacle = address.obstacle();
        if (obstacle != null) {
            String refusal = unreachable(endpoint, obstacle);
            return address.isDone()
                    ? Step.refuse(RaftError.REQUEST_TIMED_OUT, refusal)
                    : new Wait(address.poll(), refusal);
        }
        return versions == null ? askVersions(endpoint) : afterVersions(versions, observer.key(), endpoint);
    }

    private Step askVersions(Endpoint endpoint) {
        long freeAt = versionsAsked ? Clock.NEVER : peers.freeAt(endpoint, Lane.ADMIN);
        if (freeAt <= clock.now()) {
            versionsAsked = true;
            freeAt = Clock.NEVER;
            peers.send(
                    request.voter().id(), endpoint, Lane.ADMIN, new RaftRequest.Versions(), reply -> versions = reply);
        }
        return new Wait(freeAt, unreachable(endpoint, NO_VERSIONS));
    }

    private Step afterVersions(Reply reply, ReplicaKey key, Endpoint endpoint) {
        if (!reply.ok() || !(reply.response() instanceof RaftResponse.Versions supported)) {
            return Step.refuse(RaftError.REQUEST_TIMED_OUT, unreachable(endpoint, NO_VERSIONS));
        }
        int version = log.membership().kraftVersion();
        if (!supported.kraftVersions().contains(version)) {
            return Step.refuse(
                    RaftError.INVALID_REQUEST, name + " does not support kraft.version " + version + ". Upgrade it.");
        }
        return liveMajority.appendIfHeld(
                self.voters().with(new Voter(key, request.endpoints(), supported.kraftVersions())));
    }

    private String unreachable(Endpoint endpoint, String obstacle) {
        return name + " does not answer the leader at " + endpoint.address() + ": " + obstacle
                + ". Check its advertised.listeners.";
    }
}
