package dev.quorate.raft.repair;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.RaftStore.RepairCause;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.SenderInfo.DiskState;
import dev.quorate.raft.history.FirstStartCheck;
import dev.quorate.raft.history.Founding;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.repair.DiskStatus.State;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a controller between the states of its {@link DiskStatus}. Raft assumes that a voter's disk holds all that the
 * voter has promised. One that may have lost something could vote twice in an epoch, or help to elect a log that lacks
 * a commit. So it does not stand, and its vote is trusted only as far as it knows, until it has made good the loss.
 *
 * <p>A blank node becomes intact by {@link Founding} a log, or when its peers confirm its first start ({@link
 * FirstStartCheck}). If it first sees that the quorum has a log, it must assume that it has lost its disk. A node that
 * has lost records or its vote becomes intact through a {@link RepairAttempt}.
 */
public final class RepairStateMachine {
    private static final Logger LOG = LoggerFactory.getLogger(RepairStateMachine.class);
    private static final int STUCK_AFTER_MS = 10_000;

    /** What a repair needs from the part that holds the epoch, the vote and the role. */
    public interface Election {
        int epoch();

        /** The link to this epoch's leader, if that is another node. */
        @Nullable
        Fetcher fetcher();

        void voteFor(int epoch, ReplicaKey candidate);

        void skipToEpoch(int epoch);

        /** Stores the epoch and the vote, which this node has so far only kept in memory. */
        void saveElection();
    }

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final RaftStore store;
    private final VoterLists lists;
    private final FirstStartCheck firstStart;
    private final DiskStatus disk;
    private final Peers peers;
    private final Election election;
    private @Nullable String reason;
    /** It started blank, and has promised nothing since. */
    private boolean mayBeFirstStart;

    private @Nullable Founding founding;
    private @Nullable RepairAttempt attempt;
    private long complainAt = Clock.NEVER;

    public RepairStateMachine(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            RaftStore store,
            VoterLists lists,
            FirstStartCheck firstStart,
            DiskStatus disk,
            Peers peers,
            Election election) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.store = store;
        this.lists = lists;
        this.firstStart = firstStart;
        this.disk = disk;
        this.peers = peers;
        this.election = election;
    }

    /** Works out from what is stored what the disk may have lost. */
    public void start(boolean remembersElection) {
        String marker = store.repairReason();
        if (!self.isController()) {
            // An observer has promised nothing, and fetches again whatever it has lost.
            if (marker != null) {
                store.endRepair();
            }
        } else if (marker != null) {
            enterRepair(remembersElection ? State.LOST_RECORDS : State.LOST_VOTE, marker);
        } else if (!remembersElection && log.isEmpty()) {
            startBlank();
        } else if (!remembersElection) {
            beginRepairOfVote(
                    RepairCause.DATA_LOSS, "its epoch and vote are missing, unreadable or older than its log");
        } else {
            lists.agreeToOwnIfNone();
        }
    }

    private void startBlank() {
        disk.set(State.BLANK);
        mayBeFirstStart = true;
        // Left by a founding that came to nothing, they would bind this node to voters that have been edited out since.
        lists.saveAgreedLists(List.of());
        if (self.isVoter()) {
            founding = new Founding(clock, self, store, lists, peers);
        }
        if (self.voters().isEmpty()) {
            LOG.info(
                    "Node {} knows no voters, so it waits to find a leader through the bootstrap servers. If there"
                            + " is no quorum yet, set controller.quorum.voters, or empty one controller's directory and"
                            + " format it again with --standalone.",
                    self.id());
        }
    }

    /** A new controller that is not a voter takes the same precautions, but nothing is wrong with it. */
    public @Nullable String repairReason() {
        return store.repairCause() == RepairCause.BLANK_DIRECTORY && !self.isVoter() ? null : reason;
    }

    public @Nullable QuorumProblem problem() {
        return founding == null ? null : founding.problem();
    }

    /** Any controller's message may show a blank node whether this is the quorum's first start, or its own. */
    public void onMessage(SenderInfo senderInfo, Leadership heard) {
        ControllerInfo peer = senderInfo.controller();
        if (mayBeFirstStart && peer != null && firstStart.isFirstStartConfirmedBy(peer, senderInfo.diskState())) {
            lists.adopt(peer);
            becomeIntact();
        } else if (heard.hasLeader()
                || senderInfo.diskState() == DiskState.INTACT
                || senderInfo.diskState().inRepair()) {
            onHistorySeen();
        }
    }

    public void onRequest(RaftRequest request, SenderInfo senderInfo) {
        if (founding != null) {
            founding.onPeerHeard();
            if (request instanceof RaftRequest.Vote vote
                    && vote.logEnd().endOffset() == 0
                    && senderInfo.diskState() == DiskState.UNSTATED) {
                founding.onEmptyStockCandidate(vote.candidate().id());
            }
        }
        // A broker's old copy is no reason to repair, for there may be no controller left to repair from.
        if (senderInfo.controller() != null) {
            onMessage(senderInfo, Leadership.UNKNOWN);
        }
    }

    public void onHistorySeen() {
        if (disk.state() == State.BLANK) {
            stopFounding();
            beginRepairOfVote(RepairCause.BLANK_DIRECTORY, "its directory is blank, and the quorum has history");
        }
    }

    /** An old copy of the directory has been put back, and its epoch and vote are as stale as its log. */
    public void onLeaderSawLoss() {
        if (disk.state() == State.INTACT) {
            // In the other order, a crash would leave a node in repair that trusts the stale vote.
            store.forgetElection();
            beginRepairOfVote(RepairCause.DATA_LOSS, "its log is shorter than what it has acknowledged to the leader");
        }
    }

    public long poll() {
        if (disk.state() == State.INTACT) {
            return Clock.NEVER;
        }
        return disk.state() == State.BLANK ? pollFounding() : pollRepair();
    }

    private long pollFounding() {
        Founding current = founding;
        if (current == null) {
            return Clock.NEVER;
        }
        long next = current.poll();
        if (current.isOver()) {
            firstStart.onFounded(current.blankPeers(), current.absentVoters());
            becomeIntact();
            if (election.epoch() > 0) {
                // A peer is a candidate already, and may hold a vote from a disk that this node has since lost. A vote
                // for itself keeps this node from casting a second one in that epoch.
                election.voteFor(election.epoch(), self.key());
            }
        }
        return next;
    }

    private void stopFounding() {
        if (founding != null) {
            founding.close();
            founding = null;
        }
    }

    private void becomeIntact() {
        stopFounding();
        lists.agreeToOwnIfNone();
        if (disk.state() != State.BLANK) {
            // Beside a log, a crash would otherwise leave it looking as though it had lost its vote.
            election.saveElection();
            store.endRepair();
        }
        disk.set(State.INTACT);
        mayBeFirstStart = false;
        reason = null;
        attempt = null;
    }

    private long pollRepair() {
        Fetcher fetcher = election.fetcher();
        if (fetcher == null || !fetcher.leaderSeemsAlive()) {
            return complainIfStuck();
        }
        if (attempt == null || !attempt.isFrom(fetcher)) {
            attempt = new RepairAttempt(
                    clock, self, log, lists, peers, fetcher, /* lostVote= */ disk.state() == State.LOST_VOTE);
        }
        long next = attempt.poll();
        if (attempt.isDone()) {
            finish(attempt);
        }
        return next;
    }

    private void finish(RepairAttempt done) {
        if (repairReason() != null) {
            LOG.info("Node {} has caught up, and its repair is over", self.id());
        }
        // This node may have voted in the next epoch, so it must never vote in it again. In the present one it cannot,
        // because the state that it stores names the leader.
        if (disk.state() == State.LOST_VOTE && done.mayHaveVotedInNextEpoch()) {
            election.skipToEpoch(election.epoch() + 2);
        }
        becomeIntact();
    }

    private long complainIfStuck() {
        if (clock.now() >= complainAt) {
            complainAt = clock.now() + 6 * STUCK_AFTER_MS;
            if (repairReason() != null) {
                LOG.error(
                        "Node {} is in repair because {}, and finds no leader to repair from. Start the other voters."
                                + " If it is the only voter, or no undamaged majority is left, stop every node and run"
                                + " 'quorate storage recover' on the best copy.",
                        self.id(),
                        reason);
            }
        }
        return complainAt;
    }

    private void beginRepairOfVote(RepairCause cause, String why) {
        store.beginRepair(cause, why);
        enterRepair(State.LOST_VOTE, why);
    }

    private void enterRepair(State kind, String why) {
        disk.set(kind);
        reason = why;
        complainAt = clock.now() + (peers.otherNodes().isEmpty() ? 0 : STUCK_AFTER_MS);
        if (repairReason() != null) {
            LOG.warn("Node {} will not vote or lead until it has caught up with a leader: {}", self.id(), why);
        }
    }
}
