/** The command that makes the launcher's class archive. */
@NullMarked
package dev.quorate.tools.prepare;

import org.jspecify.annotations.NullMarked;
