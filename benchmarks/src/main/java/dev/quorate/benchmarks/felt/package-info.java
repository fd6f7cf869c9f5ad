/** What clients feel when brokers die and restart. */
@NullMarked
package dev.quorate.benchmarks.felt;

import org.jspecify.annotations.NullMarked;
