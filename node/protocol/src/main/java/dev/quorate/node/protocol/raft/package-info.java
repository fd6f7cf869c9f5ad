/** Raft's messages in the form of Kafka's RPCs, one class for each. */
@NullMarked
package dev.quorate.node.protocol.raft;

import org.jspecify.annotations.NullMarked;
