/** Turns what was seen of a quorum into a verdict and its causes. It asks nobody and prints nothing. */
@NullMarked
package dev.quorate.monitor.health;

import org.jspecify.annotations.NullMarked;
