package dev.quorate.raft;

/** Follows nobody, and waits for a leader or for its turn to stand. It may have voted. */
final class Unattached implements Role {
    private final Core core;

    Unattached(Core core) {
        this.core = core;
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.UNATTACHED;
    }

    @Override
    public long poll() {
        return core.standWhenDue();
    }
}
