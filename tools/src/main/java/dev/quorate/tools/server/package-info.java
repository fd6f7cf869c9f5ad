/** The command that runs a node. */
@NullMarked
package dev.quorate.tools.server;

import org.jspecify.annotations.NullMarked;
