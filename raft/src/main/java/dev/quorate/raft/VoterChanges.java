package dev.quorate.raft;

import dev.quorate.raft.RaftResponse.Verdict;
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
final class VoterChanges {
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

    final VoterUpdates updates;

    private final Core core;
    private final Leader leader;
    private final KraftUpgrade upgrade;
    private final Queue<Pending> queue = new ArrayDeque<>();

    VoterChanges(Core core, Leader leader) {
        this.core = core;
        this.leader = leader;
        upgrade = new KraftUpgrade(core);
        updates = new VoterUpdates(core, leader, this::replaceEntry);
    }

    void add(RaftRequest.AddVoter request, Consumer<Verdict> whenDone) {
        Finish finish = request.ackWhenCommitted() ? Finish.ON_COMMIT : Finish.ON_APPEND;
        enqueue(
                new VoterAddition(core, leader, request),
                request.dryRun() ? Finish.BEFORE_APPEND : finish,
                request.timeoutMs() > 0 ? request.timeoutMs() : DEFAULT_TIMEOUT_MS,
                whenDone);
    }

    void remove(RaftRequest.RemoveVoter request, Consumer<Verdict> whenDone) {
        Finish finish = request.dryRun() ? Finish.BEFORE_APPEND : Finish.ON_COMMIT;
        enqueue(new VoterRemoval(core, leader, request.voter()), finish, DEFAULT_TIMEOUT_MS, whenDone);
    }

    void upgrade(int version, Consumer<Verdict> whenDone) {
        enqueue(() -> upgrade.stepTo(version), Finish.ON_COMMIT, DEFAULT_TIMEOUT_MS, whenDone);
    }

    Verdict checkUpgrade(int version) {
        return upgrade.stepTo(version) instanceof VoterChange.Finish finish ? finish.verdict() : Verdict.DONE;
    }

    /** Returns false if the entry has to wait for another change. */
    private boolean replaceEntry(Voter voter) {
        if (!core.ledger.membership().isDynamic()) {
            upgrade.remember(voter);
        } else if (!voter.equals(core.voters().find(voter.id()))) {
            if (!mayChange()) {
                return false;
            }
            append(VoterChange.Append.of(core.voters().with(voter)));
        }
        return true;
    }

    private void enqueue(VoterChange change, Finish finish, int timeoutMs, Consumer<Verdict> whenDone) {
        if (queue.size() >= MAX_WAITING) {
            whenDone.accept(new Verdict(RaftError.REQUEST_TIMED_OUT, BUSY));
        } else {
            queue.add(new Pending(change, finish, core.now + timeoutMs, whenDone));
        }
    }

    private boolean mayChange() {
        return leader.highWatermark() >= 0
                && core.ledger.membershipIsCommitted()
                && !leader.handOver.isDraining()
                && core.isVoter();
    }

    long poll() {
        long next = updates.poll();
        if (queue.isEmpty()) {
            return next;
        }
        next = Math.min(next, advance(queue.element()));
        for (Iterator<Pending> all = queue.iterator(); all.hasNext(); ) {
            Pending pending = all.next();
            if (core.now >= pending.deadline) {
                all.remove();
                pending.whenDone.accept(new Verdict(RaftError.REQUEST_TIMED_OUT, pending.waitingFor));
            }
            next = Math.min(next, pending.deadline);
        }
        return next;
    }

    private long advance(Pending first) {
        if (first.commitOffset >= 0) {
            return leader.highWatermark() >= first.commitOffset ? finishFirst(Verdict.DONE) : Core.NEVER;
        }
        if (!mayChange()) {
            return Core.NEVER;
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
                return core.now;
            }
        }
        return finishFirst(step instanceof VoterChange.Finish finish ? finish.verdict() : Verdict.DONE);
    }

    private long append(VoterChange.Append step) {
        Invariant.check(mayChange(), "one voter change at a time, after a commit in this epoch");
        long endOffset = leader.appendMembership(step.records());
        LOG.info("The voters are {} from offset {} on", core.voters().ids(), endOffset);
        return endOffset;
    }

    private long finishFirst(Verdict verdict) {
        queue.remove().whenDone.accept(verdict);
        return core.now;
    }

    void close() {
        for (Pending pending : queue) {
            boolean appended = pending.commitOffset >= 0;
            pending.whenDone.accept(
                    appended && leader.highWatermark() >= pending.commitOffset
                            ? Verdict.DONE
                            : new Verdict(
                                    RaftError.NOT_LEADER_OR_FOLLOWER,
                                    appended ? pending.waitingFor : "The leader changed first. Try again."));
        }
    }
}
