/** Carries calls over TCP with Netty, within stated limits on connections and memory. */
@NullMarked
package dev.quorate.node.transport;

import org.jspecify.annotations.NullMarked;
