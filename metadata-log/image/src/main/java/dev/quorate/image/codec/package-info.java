/** Metadata records as the bytes that Kafka reads and writes. */
@NullMarked
package dev.quorate.image.codec;

import org.jspecify.annotations.NullMarked;
