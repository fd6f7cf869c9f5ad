/** Carries calls over TCP with Netty, within stated limits on connections and memory. */
@NullMarked
package dev.quorate.node.net;

import org.jspecify.annotations.NullMarked;
