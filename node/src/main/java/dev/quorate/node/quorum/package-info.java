/** The Raft loop: drives the Raft state machine with the network, the disk and the clock. */
@NullMarked
package dev.quorate.node.quorum;

import org.jspecify.annotations.NullMarked;
