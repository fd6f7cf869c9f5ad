/** Reads Kafka's messages in bounded time and memory, with their headers and our tagged fields. */
@NullMarked
package dev.quorate.node.protocol.codec;

import org.jspecify.annotations.NullMarked;
