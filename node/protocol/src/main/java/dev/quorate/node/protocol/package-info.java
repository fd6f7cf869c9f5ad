/** Kafka's requests and responses as typed calls, apart from how they travel. */
@NullMarked
package dev.quorate.node.protocol;

import org.jspecify.annotations.NullMarked;
