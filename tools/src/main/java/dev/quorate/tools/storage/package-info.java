/** The commands that prepare and inspect a node's directories while it is stopped. */
@NullMarked
package dev.quorate.tools.storage;

import org.jspecify.annotations.NullMarked;
