/** Requests to other nodes: which are in flight, where they go, and whose answer comes back. */
@NullMarked
package dev.quorate.raft.peers;

import org.jspecify.annotations.NullMarked;
