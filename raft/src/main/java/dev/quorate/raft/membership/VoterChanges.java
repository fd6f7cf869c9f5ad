package dev.quorate.raft.membership;

import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.Invariant;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import dev.quorate.raft.state.VoterLists;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the leader's membership changes, one at a time.
 *
 * <p>Sets that differ by one voter cannot hold disjoint majorities. That is enough only if each set is committed before
 * the next is appended, and if this leader has committed a record of its own: otherwise an earlier leader's uncommitted
 * change, two voters away from this one, could still win.
 */
public final class VoterChanges {
    private static final Logger LOG = LoggerFactory.getLogger(VoterChanges.class);
    private static final int DEFAULT_TIMEOUT_MS = 10_000;
    private static final int MAX_WAITING = 16;
    private static final String BUSY = "Another change of the voters has not committed yet. Try again.";

    /** When the verdict of a change that passes its checks is given. */
    private enum Finish {
        BEFORE_APPEND,
        ON_APPEND,
        ON_COMMIT
    }

    private static final class Pending {
        final VoterChange change;
        final Finish finish;
        final long deadline;
        final Consumer<Verdict> whenDone;
        String waitingFor = BUSY;
        long commitOffset = -1;

        Pending(VoterChange change, Finish finish, long deadline, Consumer<Verdict> whenDone) {
            this.change = change;
            this.finish = finish;
            this.deadline = deadline;
            this.whenDone = whenDone;
        }
    }

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private final AdaptiveTimeouts adaptive;
    private final Replicator replicator;

    private final VoterUpdates updates;
    private final KraftUpgrade upgrade;
    private final Queue<Pending> queue = new ArrayDeque<>();

    public VoterChanges(
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            VoterLists lists,
            Peers peers,
            OwnAddress ownAddress,
            AdaptiveTimeouts adaptive,
            Replicator replicator) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.peers = peers;
        this.ownAddress = ownAddress;
        this.adaptive = adaptive;
        this.replicator = replicator;

        upgrade = new KraftUpgrade(self, log, lists);
        updates = new VoterUpdates(clock, self, log, peers, ownAddress, replicator, this::replaceEntry);
    }

    public void add(RaftRequest.AddVoter request, Consumer<Verdict> whenDone) {
        Finish finish = request.ackWhenCommitted() ? Finish.ON_COMMIT : Finish.ON_APPEND;
        enqueue(
                new VoterAddition(clock, self, log, peers, ownAddress, adaptive, replicator, request),
                request.dryRun() ? Finish.BEFORE_APPEND : finish,
                request.timeoutMs() > 0 ? request.timeoutMs() : DEFAULT_TIMEOUT_MS,
                whenDone);
    }

    public void remove(RaftRequest.RemoveVoter request, Consumer<Verdict> whenDone) {
        Finish finish = request.dryRun() ? Finish.BEFORE_APPEND : Finish.ON_COMMIT;
        enqueue(
                new VoterRemoval(clock, self, log, adaptive, replicator, request.voter()),
                finish,
                DEFAULT_TIMEOUT_MS,
                whenDone);
    }

    public RaftError update(Voter reported) {
        return updates.onRequest(reported);
    }

    public void upgrade(int version, Consumer<Verdict> whenDone) {
        enqueue(() -> upgrade.stepTo(version), Finish.ON_COMMIT, DEFAULT_TIMEOUT_MS, whenDone);
    }

    public Verdict checkUpgrade(int version) {
        return upgrade.stepTo(version) instanceof VoterChange.Finish finish ? finish.verdict() : Verdict.DONE;
    }

    /** Returns false if the entry has to wait for another change. */
    private boolean replaceEntry(Voter voter) {
        if (!log.membership().isDynamic()) {
            upgrade.remember(voter);
        } else if (!voter.equals(self.voters().find(voter.id()))) {
            if (!mayChange()) {
                return false;
            }
            append(VoterChange.Append.of(self.voters().with(voter)));
        }
        return true;
    }

    private void enqueue(VoterChange change, Finish finish, int timeoutMs, Consumer<Verdict> whenDone) {
        if (queue.size() >= MAX_WAITING) {
            whenDone.accept(new Verdict(RaftError.REQUEST_TIMED_OUT, BUSY));
        } else {
            queue.add(new Pending(change, finish, clock.now() + timeoutMs, whenDone));
        }
    }

    private boolean mayChange() {
        return replicator.highWatermark() >= 0
                && log.membershipIsCommitted()
                && !replicator.isDraining()
                && self.isVoter();
    }

    public long poll() {
        long next = updates.poll();
        if (queue.isEmpty()) {
            return next;
        }
        next = Math.min(next, advance(queue.element()));
        for (Iterator<Pending> all = queue.iterator(); all.hasNext(); ) {
            Pending pending = all.next();
            if (clock.now() >= pending.deadline) {
                all.remove();
                pending.whenDone.accept(new Verdict(RaftError.REQUEST_TIMED_OUT, pending.waitingFor));
            }
            next = Math.min(next, pending.deadline);
        }
        return next;
    }

    private long advance(Pending first) {
        if (first.commitOffset >= 0) {
            return replicator.highWatermark() >= first.commitOffset ? finishFirst(Verdict.DONE) : Clock.NEVER;
        }
        if (!mayChange()) {
            return Clock.NEVER;
        }
        VoterChange.Step step = first.change.next();
        if (step instanceof VoterChange.Wait wait) {
            first.waitingFor = wait.reason();
            return wait.until();
        }
        if (step instanceof VoterChange.Append records && first.finish != Finish.BEFORE_APPEND) {
            first.commitOffset = append(records);
            first.waitingFor = "The change is in the log but has not committed yet, and may still take effect. Check"
                    + " the quorum's status.";
            if (first.finish == Finish.ON_COMMIT) {
                return clock.now();
            }
        }
        return finishFirst(step instanceof VoterChange.Finish finish ? finish.verdict() : Verdict.DONE);
    }

    private long append(VoterChange.Append step) {
        Invariant.check(mayChange(), "one voter change at a time, after a commit in this epoch");
        long endOffset = replicator.appendMembership(step.records());
        LOG.info("The voters are {} from offset {} on", self.voters().ids(), endOffset);
        return endOffset;
    }

    private long finishFirst(Verdict verdict) {
        queue.remove().whenDone.accept(verdict);
        return clock.now();
    }

    public void close() {
        for (Pending pending : queue) {
            boolean appended = pending.commitOffset >= 0;
            pending.whenDone.accept(
                    appended && replicator.highWatermark() >= pending.commitOffset
                            ? Verdict.DONE
                            : new Verdict(
                                    RaftError.NOT_LEADER_OR_FOLLOWER,
                                    appended ? pending.waitingFor : "The leader changed first. Try again."));
        }
    }
}
