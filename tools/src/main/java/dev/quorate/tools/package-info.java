/** The {@code quorate} command. */
@NullMarked
package dev.quorate.tools;

import org.jspecify.annotations.NullMarked;
