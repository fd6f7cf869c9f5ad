package dev.quorate.raft.election;

import dev.quorate.raft.Leadership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftResponse.Verdict;
import dev.quorate.raft.Voter;
import dev.quorate.raft.replication.Progress;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operator's request to move the leadership. It outlives the epoch, because the verdict names who came next. */
public final class LeadershipTransfer {
    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private @Nullable Consumer<Verdict> whenDone;
    private int targetId;
    private int fromEpoch;
    private long deadline;

    public LeadershipTransfer(Roles roles, Clock clock, LocalReplica self) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
    }

    public void begin(Leader leader, int requestedId, int timeoutMs, Consumer<Verdict> callback) {
        List<Voter> successors = leader.replicator().tracker().successors(requestedId);
        int chosenId =
                requestedId < 0 && !successors.isEmpty() ? successors.get(0).id() : requestedId;
        Verdict immediate = immediateVerdict(leader, chosenId);
        if (immediate != null) {
            callback.accept(immediate);
            return;
        }
        whenDone = callback;
        targetId = chosenId;
        fromEpoch = roles.epoch();
        deadline = clock.now() + timeoutMs;
        leader.handOver().aimAt(chosenId, deadline);
    }

    private @Nullable Verdict immediateVerdict(Leader leader, int id) {
        Progress target = leader.replicator().tracker().findVoter(id);
        if (whenDone != null || leader.replicator().isDraining()) {
            return new Verdict(RaftError.REQUEST_TIMED_OUT, "The leadership is already being handed over. Try again.");
        } else if (id == self.id()) {
            return Verdict.DONE;
        } else if (id < 0) {
            return new Verdict(RaftError.INVALID_REQUEST, "The leader is the only voter. Add another first.");
        } else if (target == null) {
            return new Verdict(
                    RaftError.VOTER_NOT_FOUND,
                    "Node " + id + " is not a voter. Choose one of "
                            + self.voters().ids() + ".");
        } else if (target.inRepair()) {
            return new Verdict(
                    RaftError.INVALID_REQUEST, "Voter " + id + " is in repair. Wait for it, or choose another.");
        } else if (!leader.replicator().tracker().isHealthy(target) && target.hasHadItsChance()) {
            return new Verdict(RaftError.INVALID_REQUEST, "Voter " + id + " is down. Start it, or choose another.");
        }
        return null;
    }

    public long poll() {
        Consumer<Verdict> callback = whenDone;
        if (callback == null) {
            return Clock.NEVER;
        }
        Leadership current = roles.leadership();
        boolean replaced = current.epoch() > fromEpoch && current.hasLeader();
        if (!replaced && clock.now() < deadline) {
            return deadline;
        }
        whenDone = null;
        callback.accept(replaced ? verdictOn(current) : timedOut());
        return Clock.NEVER;
    }

    private Verdict verdictOn(Leadership current) {
        return current.leaderId() == targetId
                ? Verdict.DONE
                : new Verdict(
                        RaftError.INVALID_REQUEST,
                        "Node " + current.leaderId() + " won the election in place of node " + targetId
                                + ". Check that node's health and try again.");
    }

    private Verdict timedOut() {
        return new Verdict(
                RaftError.REQUEST_TIMED_OUT,
                roles.role() instanceof Leader leader && !leader.replicator().isDraining()
                        ? "Voter " + targetId + " did not catch up in time, so the leader stays. Check its lag."
                        : "The leader is stepping down, and no successor is known yet. Check the quorum's status.");
    }
}
