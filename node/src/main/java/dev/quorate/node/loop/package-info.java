/** Time and threads, as seams that the simulator replaces. */
@NullMarked
package dev.quorate.node.loop;

import org.jspecify.annotations.NullMarked;
