/** Quorate and stock Kafka, measured side by side. */
@NullMarked
package dev.quorate.benchmarks;

import org.jspecify.annotations.NullMarked;
