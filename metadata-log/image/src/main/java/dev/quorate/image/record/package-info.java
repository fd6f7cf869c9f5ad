/** The records of the metadata log, as immutable values. */
@NullMarked
package dev.quorate.image.record;

import org.jspecify.annotations.NullMarked;
