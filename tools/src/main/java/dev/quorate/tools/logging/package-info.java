/** The distribution's logging set-up. */
@NullMarked
package dev.quorate.tools.logging;

import org.jspecify.annotations.NullMarked;
