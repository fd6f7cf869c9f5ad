/** Kafka's requests and responses as typed calls, apart from how they travel. */
@NullMarked
package dev.quorate.node.rpc;

import org.jspecify.annotations.NullMarked;
