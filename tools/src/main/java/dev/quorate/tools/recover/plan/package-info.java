/** Chooses the state that a recovery continues, and names what may be lost. Nothing here writes to a disk. */
@NullMarked
package dev.quorate.tools.recover.plan;

import org.jspecify.annotations.NullMarked;
