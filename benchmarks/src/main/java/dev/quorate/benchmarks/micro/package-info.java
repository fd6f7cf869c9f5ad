/** JMH benchmarks of single components. */
@NullMarked
package dev.quorate.benchmarks.micro;

import org.jspecify.annotations.NullMarked;
