/** Time and threads, as seams that the simulator replaces. */
@NullMarked
package dev.quorate.node.foundation.loop;

import org.jspecify.annotations.NullMarked;
