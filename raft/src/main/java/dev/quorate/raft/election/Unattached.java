package dev.quorate.raft.election;

import dev.quorate.raft.RaftStatus;

/** Follows nobody, and waits for a leader or for its turn to stand. It may have voted. */
public final class Unattached implements Role {
    private final Roles roles;

    Unattached(Roles roles) {
        this.roles = roles;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.UNATTACHED;
    }

    @Override
    public long poll() {
        return roles.standWhenDue();
    }
}
