/** Requests to the active controller, wherever it is now. */
@NullMarked
package dev.quorate.node.protocol.leader;

import org.jspecify.annotations.NullMarked;
