/** Puts the parts together behind {@link dev.quorate.raft.node.RaftNode}, the module's one entry point. */
@NullMarked
package dev.quorate.raft.node;

import org.jspecify.annotations.NullMarked;
