/** Serves calls and sends requests in Kafka's protocol, over whatever network there is. */
@NullMarked
package dev.quorate.node.protocol;

import org.jspecify.annotations.NullMarked;
