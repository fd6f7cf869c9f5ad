package dev.quorate.raft.repair;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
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
 * durable up to there. If it stopped at the high watermark, those records could still commit on the strength of
 * that acknowledgement, and this node would help to elect a log that lacks them.
 *
 * <p><b>Epochs.</b> A node that has lost its election state then asks the other voters for their epochs. Once enough
 * have answered to share a member with every majority, no later epoch than the highest has had a leader. But a candidate
 * of the next epoch may hold this node's forgotten vote, and still be collecting others. It cannot be further ahead,
 * since a majority had reached the epoch before its own. So either every other voter has answered,
 * or the node skips that epoch, at the price of one election.
 */
final class RepairAttempt {
    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final VoterLists lists;
    private final Peers peers;
    private final Fetcher fetcher;
    private final boolean lostVote;
    private long targetOffset = -1;
    private long retryAt;
    private int attempts;
    private @Nullable EpochQuery query;
    private long queriedMembership;
    private int queries;
    private boolean noHiddenCandidate;
    private boolean done;

    RepairAttempt(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            Peers peers,
            Fetcher fetcher,
            boolean lostVote) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.lists = lists;
        this.peers = peers;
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
        return self.isVoter() && !noHiddenCandidate;
    }

    long poll() {
        if (targetOffset < 0) {
            return askForLogEnd();
        }
        if (!fetcher.logMatches() || log.durableOffset() < targetOffset) {
            return Clock.NEVER;
        }
        if (!lostVote) {
            done = true;
            return Clock.NEVER;
        }
        return log.membershipIsCommitted() || self.isVoter() ? queryEpochs() : Clock.NEVER;
    }

    private long askForLogEnd() {
        Leadership leadership = fetcher.leadership();
        Endpoint leader = Objects.requireNonNull(leadership.endpoint());
        long dueAt = Math.max(retryAt, peers.freeAt(leader, Lane.ELECTION));
        if (dueAt > clock.now()) {
            return dueAt;
        }
        peers.send(leadership.leaderId(), leader, Lane.ELECTION, new RaftRequest.DescribeQuorum(), reply -> {
            if (reply.ok()
                    && reply.response() instanceof RaftResponse.DescribeQuorum quorum
                    && quorum.leadership().epoch() == leadership.epoch()) {
                targetOffset = Math.max(furthest(quorum.voters()), furthest(quorum.observers()));
            }
            if (targetOffset < 0) {
                retryAt = clock.now() + peers.backoffMs(++attempts);
            }
        });
        return Clock.NEVER;
    }

    /** Nobody is ahead of the leader, which is listed as an observer while it is being removed. */
    private static long furthest(List<RaftResponse.ReplicaState> replicas) {
        long offset = -1;
        for (RaftResponse.ReplicaState replica : replicas) {
            offset = Math.max(offset, replica.logEndOffset());
        }
        return offset;
    }

    private long queryEpochs() {
        if (query == null || queriedMembership != log.membershipOffset()) {
            if (retryAt > clock.now()) {
                return retryAt;
            }
            query = new EpochQuery(self, peers);
            queriedMembership = log.membershipOffset();
        }
        long next = query.poll();
        // While a static list is edited, voters that this node's settings leave out may lead or stand. It has heard the
        // leader's epoch, and cannot ask the others.
        Set<Integer> witnesses = new HashSet<>(query.witnesses());
        boolean listIsChanging = lists.isChanging();
        if (listIsChanging) {
            witnesses.add(fetcher.leadership().leaderId());
        }
        boolean enough = lists.meetsEveryMajority(witnesses);
        noHiddenCandidate = !listIsChanging && (noHiddenCandidate || query.allAreWitnesses());
        done = enough && (!mayHaveVotedInNextEpoch() || (query.isComplete() && queries > 0));
        if (done || !query.isComplete()) {
            return next;
        }
        // A voter that has forgotten its own epoch may have won with this node's vote after the witnesses spoke, and
        // left a record with one of them. So its answer counts only towards witnesses that speak later.
        noHiddenCandidate |= query.allHaveAnswered() && !listIsChanging;
        query = null;
        retryAt = clock.now() + peers.backoffMs(++queries);
        return retryAt;
    }
}
