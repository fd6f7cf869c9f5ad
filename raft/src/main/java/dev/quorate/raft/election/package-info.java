/**
 * The roles of a replica, and how it moves between them. Votes are granted in {@link
 * dev.quorate.raft.election.VoteHandler}.
 */
@NullMarked
package dev.quorate.raft.election;

import org.jspecify.annotations.NullMarked;
