/** The Raft loop: drives the Raft state machine with the network, the disk and the clock. */
@NullMarked
package dev.quorate.node.replica.raft;

import org.jspecify.annotations.NullMarked;
