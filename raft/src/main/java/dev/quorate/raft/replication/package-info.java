/**
 * Copies the log. A follower runs a {@link dev.quorate.raft.replication.Fetcher}, and a leader a {@link
 * dev.quorate.raft.replication.Replicator}.
 */
@NullMarked
package dev.quorate.raft.replication;

import org.jspecify.annotations.NullMarked;
