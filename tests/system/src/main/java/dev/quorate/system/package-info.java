/** Tests on real processes. The code is in the test sources; Maven warns of a module with no class. */
@NullMarked
package dev.quorate.system;

import org.jspecify.annotations.NullMarked;
