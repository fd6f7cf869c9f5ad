package dev.quorate.raft.repair;

import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.SenderInfo.DiskState;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import org.jspecify.annotations.Nullable;

/** Whether this node's disk holds all that the node has promised. Only the {@link RepairStateMachine} changes it. */
public final class DiskStatus {
    /** A broker promises nothing, so it is always intact. */
    enum State {
        INTACT,
        /** No log, no stored epoch and no repair marker: a first start or a lost disk. */
        BLANK,
        /** A repair marker beside a stored epoch: it may lack records that it acknowledged. */
        LOST_RECORDS,
        /** No stored epoch, though there has been one: it may also have forgotten a vote. */
        LOST_VOTE
    }

    private final LocalReplica self;
    private final ReplicatedLog log;
    private final RaftStore store;
    private State state = State.INTACT;

    public DiskStatus(LocalReplica self, ReplicatedLog log, RaftStore store) {
        this.self = self;
        this.log = log;
        this.store = store;
    }

    State state() {
        return state;
    }

    void set(State next) {
        state = next;
    }

    /** Whether this is a controller that may stand, and may vote by its log as it is. */
    public boolean isIntact() {
        return self.isController() && state == State.INTACT;
    }

    public boolean isBlank() {
        return state == State.BLANK;
    }

    /**
     * A node that does not remember its vote stores none either. If it did, a crash in the middle of its repair would
     * leave it looking as though it remembered.
     */
    public boolean remembersVote() {
        return state == State.INTACT || state == State.LOST_RECORDS;
    }

    /**
     * The furthest that this node can have acknowledged, or null if it cannot know. A candidate whose log reaches that
     * far holds every record that committed with this node's help, whether or not this node still does.
     */
    public @Nullable LogPosition furthestAcknowledged() {
        LogPosition end = log.end();
        if (state == State.INTACT) {
            return end;
        }
        LogPosition ceiling = state == State.LOST_RECORDS ? store.repairCeiling() : null;
        return ceiling == null || ceiling.compareTo(end) > 0 ? ceiling : end;
    }

    /** What this node tells its peers. */
    public DiskState stated() {
        if (state == State.INTACT || state == State.BLANK) {
            return log.isEmpty() ? DiskState.EMPTY : DiskState.INTACT;
        }
        return state == State.LOST_RECORDS ? DiskState.LOST_RECORDS : DiskState.LOST_VOTE;
    }
}
