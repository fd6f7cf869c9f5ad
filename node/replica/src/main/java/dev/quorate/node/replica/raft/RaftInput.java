package dev.quorate.node.replica.raft;

import dev.quorate.raft.Raft;

/** Something that has happened to Raft. */
@FunctionalInterface
interface RaftInput {
    void applyTo(Raft raft, long nowMs);
}
