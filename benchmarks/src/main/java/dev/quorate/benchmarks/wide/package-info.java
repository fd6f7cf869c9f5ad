/** Every API that a controller serves, singly, in bulk and on unusual shapes. */
@NullMarked
package dev.quorate.benchmarks.wide;

import org.jspecify.annotations.NullMarked;
