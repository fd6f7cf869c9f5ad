package dev.quorate.raft;

import java.util.List;

/** Answers the requests of an election: Vote, BeginQuorumEpoch and EndQuorumEpoch. */
final class Elections {
    private final Core core;

    Elections(Core core) {
        this.core = core;
    }

    RaftResponse onVote(RaftRequest.Vote request, SenderInfo senderInfo) {
        LogPosition theirs = request.logEnd();
        int newestPossible = request.preVote() ? request.epoch() : request.epoch() - 1;
        if (request.candidate().id() < 0
                || theirs.endOffset() < 0
                || theirs.epoch() < 0
                || theirs.epoch() > newestPossible) {
            return refuse(request, RaftError.INVALID_REQUEST);
        }
        if (theirs.endOffset() > 0) {
            core.fitness.onHistorySeen();
        }
        if (request.epoch() < core.epoch()) {
            return refuse(request, RaftError.FENCED_LEADER_EPOCH);
        }
        if (!isMeantForThisNode(request.voter())) {
            return refuse(request, RaftError.INVALID_VOTER_KEY);
        }
        int comparison = theirs.compareTo(core.ledger.end());
        boolean supports = core.fitness.supports(theirs, senderInfo.controller());
        boolean granted = request.preVote() ? preVote(request, supports, comparison) : vote(request, supports);
        if (comparison < 0 && (core.role() instanceof Unattached || hasLostLeader())) {
            // The asker cannot win with this node against it, and somebody must stand.
            if (request.preVote() || core.election().votedFor() == null) {
                core.timer.standSoon();
            }
        }
        return new RaftResponse.Vote(RaftError.NONE, core.leadership(), granted);
    }

    /**
     * One vote in an epoch gives one leader in it. Voting only for a log at least as up to date gives that leader every
     * committed record, since its majority shares a voter with the one that committed.
     */
    private boolean vote(RaftRequest.Vote request, boolean supports) {
        ElectionState promised = core.election();
        boolean sameEpoch = request.epoch() == promised.epoch();
        ReplicaKey earlierVote = promised.votedFor();
        if (sameEpoch && (promised.hasLeader() || earlierVote != null)) {
            return !promised.hasLeader() && earlierVote != null && earlierVote.names(request.candidate()) && supports;
        }
        if (supports) {
            core.voteFor(request.epoch(), request.candidate());
            return true;
        }
        core.observe(Leadership.none(request.epoch()));
        return false;
    }

    private boolean preVote(RaftRequest.Vote request, boolean supports, int comparison) {
        core.observe(Leadership.none(request.epoch()));
        Role role = core.role();
        Fetcher fetcher = role.fetcher();
        if (fetcher != null && request.candidate().id() == core.election().leaderId()) {
            fetcher.onEpochEnded(1);
        }
        boolean hasLeader = role instanceof Leader || (role instanceof Follower && !hasLostLeader());
        if (hasLeader || !supports || core.patience.awaitsOutcomeOfVote()) {
            return false;
        }
        // Two that ask each other would both stand and split the vote, so the one with the weaker claim holds back.
        if (role instanceof Prospective prospective) {
            if (prospective.isAsking() && comparison == 0 && request.candidate().id() > core.self.id()) {
                return true;
            }
            prospective.withdraw();
        }
        core.timer.giveWay();
        return true;
    }

    private boolean hasLostLeader() {
        Fetcher fetcher = core.role().fetcher();
        return fetcher != null && !fetcher.vouchesForLeader();
    }

    RaftResponse onBeginEpoch(RaftRequest.BeginEpoch request) {
        RaftError error = acceptLeader(request.epoch(), request.leaderId(), request.leaderEndpoints());
        if (error == RaftError.NONE && !isMeantForThisNode(request.voter())) {
            error = RaftError.INVALID_VOTER_KEY;
        }
        return new RaftResponse.Epoch(error, core.leadership());
    }

    RaftResponse onEndEpoch(RaftRequest.EndEpoch request) {
        RaftError error = acceptLeader(request.epoch(), request.leaderId(), request.leaderEndpoints());
        Fetcher fetcher = core.role().fetcher();
        if (error == RaftError.NONE && fetcher != null) {
            List<ReplicaKey> successors = request.successors();
            int ahead = 0;
            while (ahead < successors.size() && !successors.get(ahead).names(core.self)) {
                ahead++;
            }
            fetcher.onEpochEnded(ahead);
            if (ahead == 0 && !successors.isEmpty() && core.mayStand()) {
                // A pre-vote protects a working leader, and this one has asked to be replaced.
                core.becomeCandidate();
            } else if (ahead > 0 && ahead == successors.size()) {
                // The leadership is meant for another, who gets the time that a slow election may take.
                core.timer.awaitElection();
            }
        }
        // The sender is told of the epoch that it ended, whatever has followed from that.
        return new RaftResponse.Epoch(
                error, error == RaftError.NONE ? Leadership.none(request.epoch()) : core.leadership());
    }

    private RaftError acceptLeader(int epoch, int leaderId, List<Endpoint> endpoints) {
        if (leaderId < 0 || epoch < 1) {
            return RaftError.INVALID_REQUEST;
        }
        core.fitness.onHistorySeen();
        if (epoch < core.epoch()) {
            return RaftError.FENCED_LEADER_EPOCH;
        }
        core.observe(new Leadership(epoch, leaderId, Endpoint.choose(endpoints, core.config.listener())));
        boolean follows = core.role().fetcher() != null && core.election().leaderId() == leaderId;
        return follows ? RaftError.NONE : RaftError.NOT_LEADER_OR_FOLLOWER;
    }

    /** A node with a voter's id and a new directory has none of that voter's promises. */
    private boolean isMeantForThisNode(ReplicaKey addressee) {
        return addressee.id() < 0 || addressee.names(core.self);
    }

    private RaftResponse refuse(RaftRequest request, RaftError error) {
        return RaftResponse.refusing(request, error, core.leadership());
    }
}
