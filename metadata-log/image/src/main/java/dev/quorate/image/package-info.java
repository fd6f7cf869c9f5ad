/** The immutable metadata image and the replay that builds it. */
@NullMarked
package dev.quorate.image;

import org.jspecify.annotations.NullMarked;
