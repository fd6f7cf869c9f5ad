/**
 * Pull-based Raft as a deterministic state machine, with no threads, clocks, sockets or files.
 *
 * <p>This package is the API. A driver creates a {@code dev.quorate.raft.node.RaftNode}, calls it as a {@link
 * dev.quorate.raft.Raft}, and supplies its log, its store and its outbox. The other packages are internal.
 */
@NullMarked
package dev.quorate.raft;

import org.jspecify.annotations.NullMarked;
