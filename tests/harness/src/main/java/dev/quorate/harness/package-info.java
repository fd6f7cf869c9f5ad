/** Starts Quorate and stock Kafka as real processes. */
@NullMarked
package dev.quorate.harness;

import org.jspecify.annotations.NullMarked;
