/** Backups, and the offline commands that found a new quorum from what is left of an old one. */
@NullMarked
package dev.quorate.tools.recover;

import org.jspecify.annotations.NullMarked;
