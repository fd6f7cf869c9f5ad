/**
 * The commands that take backups and recover from a lost quorum. A recovery opens the surviving copies of the metadata
 * ({@code copy}), works out which state to continue and what that may cost ({@code plan}), and writes that state into
 * each new voter's directory ({@code seed}).
 */
@NullMarked
package dev.quorate.tools.recover;

import org.jspecify.annotations.NullMarked;
