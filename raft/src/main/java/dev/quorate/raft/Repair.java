package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes good, from one leader, what this node may have lost.
 *
 * <p><b>Records.</b> The leader may still count an acknowledgement from before the loss, even of records that are not
 * committed yet. All of those lie below the log end that it reports after this start, so the node waits until it is
 * durable up to there.
 *
 * <p><b>Epochs.</b> A node that has lost its election state then asks the other voters for their epochs. Once enough
 * have answered to share a member with every majority, no later epoch than the highest has had a leader. But a candidate
 * of the next epoch may hold this node's forgotten vote, and still be collecting others. It cannot be further ahead,
 * since a majority had reached the epoch before its own. So either every other voter has answered,
 * or the node skips that epoch, at the price of one election.
 */
final class Repair {
    private final Core core;
    private final Fetcher fetcher;
    private final boolean lostVote;
    private long targetOffset = -1;
    private long retryAt;
    private int attempts;
    private @Nullable Survey survey;
    private long surveyedMembership;
    private int surveys;
    private boolean noHiddenCandidate;
    private boolean done;

    Repair(Core core, Fetcher fetcher, boolean lostVote) {
        this.core = core;
        this.fetcher = fetcher;
        this.lostVote = lostVote;
    }

    /** A later epoch brings another fetcher, and the repair starts again. */
    boolean isFrom(Fetcher current) {
        return fetcher == current;
    }

    boolean isDone() {
        return done;
    }

    boolean mayHaveVotedInNextEpoch() {
        return core.isVoter() && !noHiddenCandidate;
    }

    long poll() {
        if (targetOffset < 0) {
            return askForLogEnd();
        }
        if (!fetcher.logMatches() || core.ledger.durableOffset() < targetOffset) {
            return Core.NEVER;
        }
        if (!lostVote) {
            done = true;
            return Core.NEVER;
        }
        return core.ledger.membershipIsCommitted() || core.isVoter() ? surveyEpochs() : Core.NEVER;
    }

    private long askForLogEnd() {
        Leadership leadership = fetcher.leadership();
        Endpoint leader = Objects.requireNonNull(leadership.endpoint());
        long dueAt = Math.max(retryAt, core.peers.freeAt(leader, Lane.ELECTION));
        if (dueAt > core.now) {
            return dueAt;
        }
        core.peers.send(leadership.leaderId(), leader, Lane.ELECTION, new RaftRequest.DescribeQuorum(), reply -> {
            if (reply.ok()
                    && reply.response() instanceof RaftResponse.DescribeQuorum quorum
                    && quorum.leadership().epoch() == leadership.epoch()) {
                targetOffset = Math.max(furthest(quorum.voters()), furthest(quorum.observers()));
            }
            if (targetOffset < 0) {
                retryAt = core.now + core.peers.backoffMs(++attempts);
            }
        });
        return Core.NEVER;
    }

    /** Nobody is ahead of the leader, which is listed as an observer while it is being removed. */
    private static long furthest(List<RaftResponse.ReplicaState> replicas) {
        long offset = -1;
        for (RaftResponse.ReplicaState replica : replicas) {
            offset = Math.max(offset, replica.logEndOffset());
        }
        return offset;
    }

    private long surveyEpochs() {
        if (survey == null || surveyedMembership != core.ledger.memberships.latestOffset()) {
            if (retryAt > core.now) {
                return retryAt;
            }
            survey = new Survey(core);
            surveyedMembership = core.ledger.memberships.latestOffset();
        }
        long next = survey.poll();
        // While a static list is edited, voters that this node's settings leave out may lead or stand. It has heard the
        // leader's epoch, and cannot ask the others.
        Set<Integer> witnesses = new HashSet<>(survey.witnesses());
        boolean listIsChanging = core.lists.isChanging();
        if (listIsChanging) {
            witnesses.add(fetcher.leadership().leaderId());
        }
        boolean enough = core.lists.meetsEveryMajority(witnesses);
        noHiddenCandidate = !listIsChanging && (noHiddenCandidate || survey.allAreWitnesses());
        done = enough && (!mayHaveVotedInNextEpoch() || (survey.isComplete() && surveys > 0));
        if (done || !survey.isComplete()) {
            return next;
        }
        // A voter that has forgotten its own epoch may have won with this node's vote after the witnesses spoke, and
        // left a record with one of them. So its answer counts only towards witnesses that speak later.
        noHiddenCandidate |= survey.allHaveAnswered() && !listIsChanging;
        survey = null;
        retryAt = core.now + core.peers.backoffMs(++surveys);
        return retryAt;
    }
}
