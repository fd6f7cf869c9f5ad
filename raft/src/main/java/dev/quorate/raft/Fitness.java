package dev.quorate.raft;

import dev.quorate.raft.SenderInfo.DiskState;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether this node's disk can be trusted to hold what the node once promised. Raft assumes that it can; a node that
 * is unsure does not stand, and its vote is not trusted beyond what it knows, until it has made good whatever it may
 * have lost.
 *
 * <table>
 *   <caption>What is found at start</caption>
 *   <tr><th>Marker<th>Election state<th>Log<th>State
 *   <tr><td>no<td>yes<td>any<td>sound
 *   <tr><td>no<td>no<td>empty<td>blank: a first start or a lost disk
 *   <tr><td>yes<td>yes<td>any<td>repairing: may lack records that it acknowledged
 *   <tr><td>any<td>no<td>(other cases)<td>amnesic: may also have forgotten an epoch or a vote
 * </table>
 *
 * A blank or amnesic node stores no election state, so a crash leaves it as it was. A blank node becomes sound by
 * {@link Founding} or {@link Vouching}, and amnesic if it sees a history first.
 */
final class Fitness {
    private static final Logger LOG = LoggerFactory.getLogger(Fitness.class);
    private static final String BLANK_BESIDE_HISTORY = "its directory is blank, and the quorum has history";
    private static final int STUCK_AFTER_MS = 10_000;

    private enum State {
        INTACT,
        BLANK,
        LOST_RECORDS,
        LOST_VOTE
    }

    private final Core core;
    private final RaftStore store;
    private final boolean remembersElection;
    private State state = State.INTACT;
    private @Nullable String reason;
    /** It started blank, and has promised nothing since. */
    private boolean untried;

    private @Nullable Founding founding;
    private @Nullable Repair repair;
    private long complainAt = Core.NEVER;

    Fitness(Core core, RaftStore store, boolean remembersElection) {
        this.core = core;
        this.store = store;
        this.remembersElection = remembersElection;
    }

    void start() {
        String marker = store.repairReason();
        if (!core.config.mayVote()) {
            // An observer has promised nothing, and fetches again whatever it has lost.
            if (marker != null) {
                store.endRepair();
            }
        } else if (marker != null) {
            enterRepair(remembersElection ? State.LOST_RECORDS : State.LOST_VOTE, marker);
        } else if (!remembersElection && core.ledger.isEmpty()) {
            startBlank();
        } else if (!remembersElection) {
            forget("its epoch and vote are missing, unreadable or older than its log");
        } else {
            core.lists.agreeToOwnIfNone();
        }
    }

    private void startBlank() {
        state = State.BLANK;
        untried = true;
        // Left by a founding that came to nothing, they would bind this node to voters that have been edited out since.
        core.memory.saveAgreedLists(List.of());
        if (core.isVoter()) {
            founding = new Founding(core, store);
        }
        if (core.voters().isEmpty()) {
            LOG.info(
                    "Node {} knows no voters, so it waits to find a leader through the bootstrap servers. If there"
                            + " is no quorum yet, set controller.quorum.voters, or empty one controller's directory and"
                            + " format it again with --standalone.",
                    core.self.id());
        }
    }

    /** Whether it is sound: it may stand, and vote by its log as it is. */
    boolean mayVote() {
        return core.config.mayVote() && state == State.INTACT;
    }

    /**
     * The furthest that this node can have acknowledged, or null if it cannot know. A candidate whose log reaches that
     * far holds every record that committed with this node's help, whether or not this node still does.
     */
    @Nullable
    LogPosition furthestAcknowledged() {
        LogPosition end = core.ledger.end();
        if (state == State.INTACT) {
            return end;
        }
        LogPosition ceiling = state == State.LOST_RECORDS ? store.repairCeiling() : null;
        return ceiling == null || ceiling.compareTo(end) > 0 ? ceiling : end;
    }

    boolean supports(LogPosition candidatesEnd, @Nullable ControllerInfo candidate) {
        if (!core.config.mayVote() || state == State.BLANK || !core.lists.bindsCandidate(candidate)) {
            return false;
        }
        LogPosition furthest = furthestAcknowledged();
        if (furthest != null && candidatesEnd.compareTo(furthest) >= 0) {
            return true;
        }
        // Only a candidate that states a standing reads this node's, and knows to discount the vote: see Ballot. It is
        // the candidate's voters that must be static. This node's log may end in an upgrade that never committed.
        return state != State.INTACT
                && candidate != null
                && !candidate.configuredVoters().isEmpty()
                && !core.ledger.contradictsCommits(candidatesEnd);
    }

    boolean keepsElectionState() {
        return state == State.INTACT || state == State.LOST_RECORDS;
    }

    DiskState diskState() {
        if (state == State.INTACT || state == State.BLANK) {
            return core.ledger.isEmpty() ? DiskState.EMPTY : DiskState.INTACT;
        }
        return state == State.LOST_RECORDS ? DiskState.LOST_RECORDS : DiskState.LOST_VOTE;
    }

    /** A new controller that is not a voter takes the same precautions, but nothing is wrong with it. */
    @Nullable
    String repairReason() {
        return BLANK_BESIDE_HISTORY.equals(reason) && !core.isVoter() ? null : reason;
    }

    @Nullable
    QuorumProblem problem() {
        return founding == null ? null : founding.problem();
    }

    /** Any controller's message may show a blank node whether this is the quorum's first start, or its own. */
    void onMessage(SenderInfo senderInfo, Leadership heard) {
        ControllerInfo peer = senderInfo.controller();
        if (untried && peer != null && core.vouching.isClearedBy(peer, senderInfo.diskState())) {
            core.lists.adopt(peer);
            becomeSound();
        } else if (heard.hasLeader()
                || senderInfo.diskState() == DiskState.INTACT
                || senderInfo.diskState().inRepair()) {
            onHistorySeen();
        }
    }

    void onRequest(RaftRequest request, SenderInfo senderInfo) {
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

    void onHistorySeen() {
        if (state == State.BLANK) {
            stopFounding();
            forget(BLANK_BESIDE_HISTORY);
        }
    }

    /** An old copy of the directory has been put back, and its epoch and vote are as stale as its log. */
    void onLeaderSawLoss() {
        if (state == State.INTACT) {
            // In the other order, a crash would leave a node in repair that trusts the stale vote.
            store.forgetElection();
            forget("its log is shorter than what it has acknowledged to the leader");
        }
    }

    long poll() {
        if (state == State.INTACT) {
            return Core.NEVER;
        }
        return state == State.BLANK ? pollFounding() : pollRepair();
    }

    private long pollFounding() {
        Founding current = founding;
        if (current == null) {
            return Core.NEVER;
        }
        long next = current.poll();
        if (current.isOver()) {
            core.vouching.onFounded(current.blankPeers(), current.absentVoters());
            becomeSound();
            if (core.epoch() > 0) {
                // A peer is standing already, and may hold a vote from a disk that this node has since lost.
                core.voteFor(core.epoch(), core.self);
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

    private void becomeSound() {
        stopFounding();
        core.lists.agreeToOwnIfNone();
        if (state != State.BLANK) {
            // Beside a log, a crash would otherwise leave it looking as though it had lost its vote.
            core.saveElection();
            store.endRepair();
        }
        state = State.INTACT;
        untried = false;
        reason = null;
        repair = null;
    }

    private long pollRepair() {
        Fetcher fetcher = core.role().fetcher();
        if (fetcher == null || !fetcher.leaderSeemsAlive()) {
            return complainIfStuck();
        }
        if (repair == null || !repair.isFrom(fetcher)) {
            repair = new Repair(core, fetcher, /* lostVote= */ state == State.LOST_VOTE);
        }
        long next = repair.poll();
        if (repair.isDone()) {
            finish(repair);
        }
        return next;
    }

    private void finish(Repair done) {
        if (repairReason() != null) {
            LOG.info("Node {} has caught up, and its repair is over", core.self.id());
        }
        // Otherwise the stored state names this epoch's leader, which rules out a vote in it.
        if (state == State.LOST_VOTE && done.mayHaveVotedInNextEpoch()) {
            core.becomeUnattached(ElectionState.unattached(core.epoch() + 2));
        }
        becomeSound();
    }

    private long complainIfStuck() {
        if (core.now >= complainAt) {
            complainAt = core.now + 6 * STUCK_AFTER_MS;
            if (repairReason() != null) {
                LOG.error(
                        "Node {} is in repair because {}, and finds no leader to repair from. Start the other voters."
                                + " If it is the only voter, or no undamaged majority is left, stop every node and run"
                                + " 'quorate storage recover' on the best copy.",
                        core.self.id(),
                        reason);
            }
        }
        return complainAt;
    }

    private void forget(String why) {
        store.beginRepair(why);
        enterRepair(State.LOST_VOTE, why);
    }

    private void enterRepair(State kind, String why) {
        state = kind;
        reason = why;
        complainAt = core.now + (Discovery.otherNodes(core).isEmpty() ? 0 : STUCK_AFTER_MS);
        if (repairReason() != null) {
            LOG.warn("Node {} will not vote or lead until it has caught up with a leader: {}", core.self.id(), why);
        }
    }
}
