/** Keeps a cluster to one log: founds it, gives it an id, and refuses nodes that hold another. */
@NullMarked
package dev.quorate.raft.history;

import org.jspecify.annotations.NullMarked;
