/** How one item of metadata is shown, with its secrets hidden. The audit commands, the shell and the import share it. */
@NullMarked
package dev.quorate.tools.describe;

import org.jspecify.annotations.NullMarked;
