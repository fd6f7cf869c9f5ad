/** A whole Quorate cluster inside the JVM, for tests. Start at {@link dev.quorate.embedded.EmbeddedCluster}. */
@NullMarked
package dev.quorate.embedded;

import org.jspecify.annotations.NullMarked;
