package dev.quorate.raft.election;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.repair.DiskStatus;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Invariant;
import dev.quorate.raft.state.ReplicatedLog;

/**
 * This node's epoch, its vote and the leader that it knows, kept in step with the file {@code quorum-state}. Only
 * {@link Roles} changes them.
 */
public final class QuorumState {
    private final ReplicatedLog log;
    private final RaftStore store;
    private final DiskStatus disk;
    private final AdaptiveTimeouts adaptive;
    private final boolean wasStored;
    private ElectionState election;

    public QuorumState(ReplicatedLog log, RaftStore store, DiskStatus disk, AdaptiveTimeouts adaptive) {
        this.log = log;
        this.store = store;
        this.disk = disk;
        this.adaptive = adaptive;
        int lastEpoch = log.end().epoch();
        ElectionState stored = store.election();
        // An epoch is stored before any record of it, so a file that is behind the log is as good as lost.
        if (stored != null && (stored.epoch() == 0 || stored.epoch() < lastEpoch)) {
            stored = null;
        }
        wasStored = stored != null;
        election = stored == null ? ElectionState.unattached(lastEpoch) : stored;
    }

    /** Whether the start found a state that it could trust. */
    public boolean wasStored() {
        return wasStored;
    }

    ElectionState election() {
        return election;
    }

    /**
     * Makes the change durable before any message can show it. Otherwise a restart could let this node vote twice in an
     * epoch, or acknowledge records to a leader that it has already helped to replace.
     */
    void change(ElectionState next) {
        boolean later = next.epoch() > election.epoch();
        ReplicaKey vote = election.votedFor();
        Invariant.check(next.epoch() >= election.epoch(), "the epoch never goes back");
        Invariant.check(later || vote == null || vote.equals(next.votedFor()), "a voter casts one vote in an epoch");
        Invariant.check(
                later || !election.hasLeader() || next.leaderId() == election.leaderId(), "an epoch has one leader");
        election = next;
        if (disk.remembersVote()) {
            save();
        }
    }

    void save() {
        adaptive.onSave();
        store.saveElection(election, log.membership());
    }
}
