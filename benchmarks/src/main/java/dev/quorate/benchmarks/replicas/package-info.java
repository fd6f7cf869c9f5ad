/** What copies the log: a broker's answers, a newcomer's catch-up, snapshots and the library's look-ups. */
@NullMarked
package dev.quorate.benchmarks.replicas;

import org.jspecify.annotations.NullMarked;
