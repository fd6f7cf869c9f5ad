package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import org.jspecify.annotations.Nullable;

/** Makes a voter of an observer that has caught up, can be reached where it says, and speaks this quorum's version. */
final class VoterAddition implements VoterChange {
    private static final String NO_VERSIONS = "it has not stated its versions";

    private final Core core;
    private final Roster roster;
    private final RaftRequest.AddVoter request;
    private final LiveMajority liveMajority;
    private final String name;
    private final long appearBy;
    private @Nullable AddressProbe address;
    private boolean versionsAsked;
    private @Nullable Reply versions;

    VoterAddition(Core core, Leader leader, RaftRequest.AddVoter request) {
        this.core = core;
        this.request = request;
        roster = leader.roster;
        liveMajority = new LiveMajority(core, leader);
        name = "Node " + request.voter().id();
        appearBy = core.now + core.patience.requestMs();
    }

    @Override
    public Step next() {
        Membership membership = core.ledger.membership();
        if (!membership.isDynamic()) {
            return VoterChange.refuseStatic();
        }
        if (membership.voters().find(request.voter().id()) != null) {
            return Step.refuse(
                    RaftError.DUPLICATE_VOTER,
                    name + " is a voter already. If its disk was replaced, use 'metadata-quorum replace-controller'.");
        }
        Endpoint endpoint = Endpoint.choose(request.endpoints(), core.config.listener());
        if (request.voter().id() < 0
                || endpoint == null
                || !endpoint.listener().equalsIgnoreCase(core.config.listener())) {
            return Step.refuse(
                    RaftError.INVALID_REQUEST,
                    "A new voter needs a node id and an address for the listener " + core.config.listener() + ".");
        }
        Progress observer = roster.findObserver(request.voter());
        if (observer == null || !observer.key.hasDirectory() || !observer.fetchedSince(roster.recently())) {
            String absent = name + " is not fetching from the leader, or not with that directory id. Start it as a"
                    + " controller with controller.quorum.bootstrap.servers set, then add it.";
            return core.now < appearBy ? new Wait(appearBy, absent) : Step.refuse(RaftError.REQUEST_TIMED_OUT, absent);
        }
        if (observer.inRepair) {
            return Step.refuse(RaftError.INVALID_REQUEST, name + " is in repair. Add it when that is over.");
        }
        if (!observer.caughtUpSince(roster.recently())) {
            return new Wait(
                    core.now + core.timeouts.fetchMs(), name + " has not caught up with the log yet. Try again later.");
        }
        if (address == null) {
            address = new AddressProbe(core, observer.key, endpoint);
        }
        String obstacle = address.obstacle();
        if (obstacle != null) {
            String refusal = unreachable(endpoint, obstacle);
            return address.isDone()
                    ? Step.refuse(RaftError.REQUEST_TIMED_OUT, refusal)
                    : new Wait(address.poll(), refusal);
        }
        return versions == null ? askVersions(endpoint) : afterVersions(versions, observer.key, endpoint);
    }

    private Step askVersions(Endpoint endpoint) {
        long freeAt = versionsAsked ? Core.NEVER : core.peers.freeAt(endpoint, Lane.ADMIN);
        if (freeAt <= core.now) {
            versionsAsked = true;
            freeAt = Core.NEVER;
            core.peers.send(
                    request.voter().id(), endpoint, Lane.ADMIN, new RaftRequest.Versions(), reply -> versions = reply);
        }
        return new Wait(freeAt, unreachable(endpoint, NO_VERSIONS));
    }

    private Step afterVersions(Reply reply, ReplicaKey key, Endpoint endpoint) {
        if (!reply.ok() || !(reply.response() instanceof RaftResponse.Versions supported)) {
            return Step.refuse(RaftError.REQUEST_TIMED_OUT, unreachable(endpoint, NO_VERSIONS));
        }
        int version = core.ledger.membership().kraftVersion();
        if (!supported.kraftVersions().contains(version)) {
            return Step.refuse(
                    RaftError.INVALID_REQUEST, name + " does not support kraft.version " + version + ". Upgrade it.");
        }
        return liveMajority.appendIfHeld(
                core.voters().with(new Voter(key, request.endpoints(), supported.kraftVersions())));
    }

    private String unreachable(Endpoint endpoint, String obstacle) {
        return name + " does not answer the leader at " + endpoint.address() + ": " + obstacle
                + ". Check its advertised.listeners.";
    }
}
