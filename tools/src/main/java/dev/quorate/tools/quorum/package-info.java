/** The {@code metadata-quorum} commands: describing the quorum, judging its health and changing its voters. */
@NullMarked
package dev.quorate.tools.quorum;

import org.jspecify.annotations.NullMarked;
