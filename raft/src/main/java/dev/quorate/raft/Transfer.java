package dev.quorate.raft;

import dev.quorate.raft.RaftResponse.Verdict;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operator's request to move the leadership. It outlives the epoch, because the verdict names who came next. */
final class Transfer {
    private final Core core;
    private @Nullable Consumer<Verdict> whenDone;
    private int targetId;
    private int fromEpoch;
    private long deadline;

    Transfer(Core core) {
        this.core = core;
    }

    void begin(Leader leader, int requestedId, int timeoutMs, Consumer<Verdict> callback) {
        List<Voter> successors = leader.roster.successors(requestedId);
        int chosenId =
                requestedId < 0 && !successors.isEmpty() ? successors.get(0).id() : requestedId;
        Verdict immediate = immediateVerdict(leader, chosenId);
        if (immediate != null) {
            callback.accept(immediate);
            return;
        }
        whenDone = callback;
        targetId = chosenId;
        fromEpoch = core.epoch();
        deadline = core.now + timeoutMs;
        leader.handOver.aimAt(chosenId, deadline);
    }

    private @Nullable Verdict immediateVerdict(Leader leader, int id) {
        Progress target = leader.roster.findVoter(id);
        if (whenDone != null || leader.handOver.isDraining()) {
            return new Verdict(RaftError.REQUEST_TIMED_OUT, "The leadership is already being handed over. Try again.");
        } else if (id == core.self.id()) {
            return Verdict.DONE;
        } else if (id < 0) {
            return new Verdict(RaftError.INVALID_REQUEST, "The leader is the only voter. Add another first.");
        } else if (target == null) {
            return new Verdict(
                    RaftError.VOTER_NOT_FOUND,
                    "Node " + id + " is not a voter. Choose one of "
                            + core.voters().ids() + ".");
        } else if (target.inRepair) {
            return new Verdict(
                    RaftError.INVALID_REQUEST, "Voter " + id + " is in repair. Wait for it, or choose another.");
        } else if (!leader.roster.isFit(target) && (target.lastFetchMs >= 0 || target.failedAnnouncements > 1)) {
            return new Verdict(RaftError.INVALID_REQUEST, "Voter " + id + " is down. Start it, or choose another.");
        }
        return null;
    }

    long poll() {
        Consumer<Verdict> callback = whenDone;
        if (callback == null) {
            return Core.NEVER;
        }
        Leadership current = core.leadership();
        boolean replaced = current.epoch() > fromEpoch && current.hasLeader();
        if (!replaced && core.now < deadline) {
            return deadline;
        }
        whenDone = null;
        callback.accept(replaced ? verdictOn(current) : timedOut());
        return Core.NEVER;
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
                core.role() instanceof Leader leader && !leader.handOver.isDraining()
                        ? "Voter " + targetId + " did not catch up in time, so the leader stays. Check its lag."
                        : "The leader is stepping down, and no successor is known yet. Check the quorum's status.");
    }
}
