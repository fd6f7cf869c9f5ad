/** Pull-based Raft as a deterministic state machine: no threads, clocks, sockets or files. */
@NullMarked
package dev.quorate.raft;

import org.jspecify.annotations.NullMarked;
