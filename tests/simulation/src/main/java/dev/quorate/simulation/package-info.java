/** Whole nodes on one thread, under seeded faults. The code is in the test sources; Maven warns of a module with no class. */
@NullMarked
package dev.quorate.simulation;

import org.jspecify.annotations.NullMarked;
