/** The format of a backup file, and the parts of it that a seed file shares. */
@NullMarked
package dev.quorate.tools.backup;

import org.jspecify.annotations.NullMarked;
