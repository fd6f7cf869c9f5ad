/** Answers a health check: it probes this node's links and disk, and gathers what ails it. */
@NullMarked
package dev.quorate.node.replica.health;

import org.jspecify.annotations.NullMarked;
