package dev.quorate.raft;

import dev.quorate.raft.Stamp.Condition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether this node's disk can be trusted to hold what the node once promised. Raft assumes that it can; a node that
 * is unsure takes no part in elections until it has made good whatever it may have lost.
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
 * A blank or amnesic node stores no election state, so a crash leaves it as it was.
 */
final class Fitness {
    private static final Logger LOG = LoggerFactory.getLogger(Fitness.class);
    private static final String BLANK_BESIDE_HISTORY = "its directory is blank, and the quorum has history";
    private static final int STUCK_AFTER_MS = 10_000;

    private enum State {
        SOUND,
        BLANK,
        REPAIRING,
        AMNESIC
    }

    private final Core core;
    private final RaftStore store;
    private final boolean remembersElection;
    private State state = State.SOUND;
    private @Nullable String reason;
    private @Nullable Survey foundingSurvey;
    private boolean mayFound;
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
            enterRepair(remembersElection ? State.REPAIRING : State.AMNESIC, marker);
        } else if (!remembersElection && core.ledger.isEmpty()) {
            state = State.BLANK;
        } else if (!remembersElection) {
            forget("its quorum-state file is missing, unreadable or older than its log");
        }
    }

    boolean mayVote() {
        return core.config.mayVote() && (state == State.SOUND || (state == State.BLANK && mayFound));
    }

    boolean keepsElectionState() {
        return state == State.SOUND || state == State.REPAIRING;
    }

    Condition condition() {
        if (state == State.SOUND || state == State.BLANK) {
            return core.ledger.isEmpty() ? Condition.EMPTY : Condition.SOUND;
        }
        return state == State.REPAIRING ? Condition.REPAIRING : Condition.AMNESIC;
    }

    /** A new controller that is not a voter takes the same precautions, but nothing is wrong with it. */
    @Nullable
    String repairReason() {
        return BLANK_BESIDE_HISTORY.equals(reason) && !core.isVoter() ? null : reason;
    }

    /** Any message may show a blank node that this is not the quorum's first start. */
    void onMessage(Stamp stamp, Leadership heard) {
        if (state == State.BLANK
                && (heard.hasLeader()
                        || stamp.condition() == Condition.SOUND
                        || stamp.condition().inRepair())) {
            onHistorySeen();
        }
    }

    void onHistorySeen() {
        if (state == State.BLANK) {
            forget(BLANK_BESIDE_HISTORY);
        }
    }

    /** A founding vote is stored, after which an empty log is simply what this node has. */
    void onVote() {
        Invariant.check(mayVote(), "a node in repair does not vote");
        state = State.SOUND;
    }

    long poll() {
        if (state == State.SOUND) {
            return Core.NEVER;
        }
        return state == State.BLANK ? pollFounding() : pollRepair();
    }

    /** A blank node helps to found a quorum only once it has tried every peer, and none has shown any history. */
    private long pollFounding() {
        if (mayFound) {
            return Core.NEVER;
        }
        if (foundingSurvey == null) {
            foundingSurvey = new Survey(core, Discovery.otherNodes(core));
            if (core.voters().isEmpty()) {
                LOG.info(
                        "Node {} knows no voters, so it waits to find a leader through the bootstrap servers. If there"
                                + " is no quorum yet, set controller.quorum.voters, or format with --standalone or"
                                + " --initial-controllers.",
                        core.self.id());
            }
        }
        long next = foundingSurvey.poll();
        mayFound = foundingSurvey.isComplete();
        return next;
    }

    private long pollRepair() {
        Fetcher fetcher = core.role().fetcher();
        if (fetcher == null || !fetcher.leaderSeemsAlive()) {
            return complainIfStuck();
        }
        if (repair == null || !repair.isFrom(fetcher)) {
            repair = new Repair(core, fetcher, /* amnesic= */ state == State.AMNESIC);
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
        if (state == State.AMNESIC) {
            state = State.REPAIRING;
            if (done.mayHaveVotedInNextEpoch()) {
                core.becomeUnattached(ElectionState.unattached(core.epoch() + 2));
            } else {
                // The stored state names this epoch's leader, which rules out a vote in it.
                core.saveElection();
            }
        }
        store.endRepair();
        state = State.SOUND;
        reason = null;
        repair = null;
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
        enterRepair(State.AMNESIC, why);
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
