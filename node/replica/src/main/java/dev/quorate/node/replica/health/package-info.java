/** Answers a health check: it probes this node's links and disk, and gathers the problems that the node knows of. */
@NullMarked
package dev.quorate.node.replica.health;

import org.jspecify.annotations.NullMarked;
