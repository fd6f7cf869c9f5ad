package dev.quorate.tools.source;

import dev.quorate.tools.cli.CommandException;

/** A live quorum has served nothing for too long. The cursor keeps its place, so the caller may try again. */
public final class LogStalledException extends CommandException {
    private static final long serialVersionUID = 1L;

    LogStalledException(long waitedMs) {
        super("The quorum has served nothing new for " + waitedMs
                + " ms. Run 'quorate metadata-quorum health' to see why.");
    }
}
