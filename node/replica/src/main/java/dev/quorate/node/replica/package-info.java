/** Opens a node's directory and runs its replica, on a real platform or a simulated one. */
@NullMarked
package dev.quorate.node.replica;

import org.jspecify.annotations.NullMarked;
