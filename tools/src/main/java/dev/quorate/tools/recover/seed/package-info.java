/** Writes the first snapshot of a new quorum, its seed, into a controller's directory. */
@NullMarked
package dev.quorate.tools.recover.seed;

import org.jspecify.annotations.NullMarked;
