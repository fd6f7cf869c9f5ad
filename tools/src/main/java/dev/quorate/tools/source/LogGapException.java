package dev.quorate.tools.source;

import dev.quorate.tools.cli.CommandException;

/** The leader has let go of the records that a cursor needs next. */
public final class LogGapException extends CommandException {
    private static final long serialVersionUID = 1L;

    LogGapException(long offset) {
        super("The leader no longer keeps offset " + offset
                + ". Start again, and raise metadata.max.retention.bytes if this recurs.");
    }
}
