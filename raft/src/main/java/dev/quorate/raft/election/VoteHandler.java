package dev.quorate.raft.election;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.repair.RepairStateMachine;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import org.jspecify.annotations.Nullable;

/** Answers Vote requests. This is where a vote or a pre-vote is granted. */
public final class VoteHandler {
    private final Roles roles;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final DiskStatus disk;
    private final RepairStateMachine repair;
    private final AdaptiveTimeouts adaptive;
    private final ElectionTimer timer;

    public VoteHandler(
            Roles roles,
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            DiskStatus disk,
            RepairStateMachine repair,
            AdaptiveTimeouts adaptive,
            ElectionTimer timer) {
        this.roles = roles;
        this.self = self;
        this.log = log;
        this.lists = lists;
        this.disk = disk;
        this.repair = repair;
        this.adaptive = adaptive;
        this.timer = timer;
    }

    public RaftResponse onVote(RaftRequest.Vote request, SenderInfo senderInfo) {
        LogPosition theirs = request.logEnd();
        int newestPossible = request.preVote() ? request.epoch() : request.epoch() - 1;
        if (request.candidate().id() < 0
                || theirs.endOffset() < 0
                || theirs.epoch() < 0
                || theirs.epoch() > newestPossible) {
            return refuse(request, RaftError.INVALID_REQUEST);
        }
        if (theirs.endOffset() > 0) {
            repair.onHistorySeen();
        }
        if (request.epoch() < roles.epoch()) {
            return refuse(request, RaftError.FENCED_LEADER_EPOCH);
        }
        if (!self.isAddressee(request.voter())) {
            return refuse(request, RaftError.INVALID_VOTER_KEY);
        }
        int comparison = theirs.compareTo(log.end());
        boolean eligible = isEligible(theirs, senderInfo.controller());
        boolean granted =
                request.preVote() ? grantPreVote(request, eligible, comparison) : grantVote(request, eligible);
        if (comparison < 0 && (roles.role() instanceof Unattached || hasLostLeader())) {
            // The asker cannot win with this node against it, and somebody must stand.
            if (request.preVote() || roles.election().votedFor() == null) {
                timer.standSoon();
            }
        }
        return new RaftResponse.Vote(RaftError.NONE, roles.leadership(), granted);
    }

    /**
     * A voter casts one vote in an epoch, and stores it before it answers. With two, it could complete the majorities
     * of two candidates, and both would write different records at the same offsets. A repeated request gets the same
     * answer, since the first may have been lost.
     */
    private boolean grantVote(RaftRequest.Vote request, boolean eligible) {
        ElectionState promised = roles.election();
        boolean sameEpoch = request.epoch() == promised.epoch();
        ReplicaKey earlierVote = promised.votedFor();
        if (sameEpoch && (promised.hasLeader() || earlierVote != null)) {
            return !promised.hasLeader() && earlierVote != null && earlierVote.names(request.candidate()) && eligible;
        }
        if (eligible) {
            roles.voteFor(request.epoch(), request.candidate());
            return true;
        }
        roles.observe(Leadership.none(request.epoch()));
        return false;
    }

    /**
     * A vote goes only to a log that is at least as up to date as all that this node has acknowledged. The winner's
     * majority shares a voter with the majority that holds any committed record, so the winner holds that record too.
     * Without this rule a lagging voter could win, and have the others truncate what was committed.
     */
    private boolean isEligible(LogPosition candidatesEnd, @Nullable ControllerInfo candidate) {
        if (!self.isController() || disk.isBlank() || !lists.bindsCandidate(candidate)) {
            return false;
        }
        LogPosition furthest = disk.furthestAcknowledged();
        if (furthest != null && candidatesEnd.compareTo(furthest) >= 0) {
            return true;
        }
        // A node in repair may still cast a doubtful vote, but only for a Quorate candidate, which knows to discount
        // it: see VoteRound. It is the candidate's voters that must be static, since this node's log may end in an
        // upgrade that never committed.
        return !disk.isIntact()
                && candidate != null
                && !candidate.configuredVoters().isEmpty()
                && !log.contradictsCommits(candidatesEnd);
    }

    /** A voter that hears from a leader refuses, so that one voter's bad link cannot unseat a leader that works. */
    private boolean grantPreVote(RaftRequest.Vote request, boolean eligible, int comparison) {
        roles.observe(Leadership.none(request.epoch()));
        Role role = roles.role();
        Fetcher fetcher = role.fetcher();
        if (fetcher != null && request.candidate().id() == roles.election().leaderId()) {
            fetcher.onEpochEnded(1);
        }
        boolean hasLeader = role instanceof Leader || (role instanceof Follower && !hasLostLeader());
        if (hasLeader || !eligible || adaptive.awaitsOutcomeOfVote(roles.election())) {
            return false;
        }
        // Two that ask each other would both stand and split the vote, so the one with the weaker claim holds back.
        if (role instanceof Prospective prospective) {
            if (prospective.isAsking() && comparison == 0 && request.candidate().id() > self.id()) {
                return true;
            }
            prospective.dropRound();
        }
        timer.giveWay();
        return true;
    }

    private boolean hasLostLeader() {
        Fetcher fetcher = roles.fetcher();
        return fetcher != null && !fetcher.hasRecentAnswer();
    }

    private RaftResponse refuse(RaftRequest request, RaftError error) {
        return RaftResponse.refusing(request, error, roles.leadership());
    }
}
