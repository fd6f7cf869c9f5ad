package dev.quorate.tools.client;

import dev.quorate.tools.cli.CommandException;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Turns an error code in a reply into the line that a command ends with. */
public final class Refusals {
    private Refusals() {}

    /** Throws unless the code is that of success. The action completes "Could not ...". */
    public static void check(String action, short errorCode, @Nullable String message) {
        if (errorCode != 0) {
            throw toException(action, errorCode, message);
        }
    }

    static CommandException toException(String action, short errorCode, @Nullable String message) {
        return new CommandException(
                "Could not " + action + " (" + Errors.forCode(errorCode).name() + "): " + reason(errorCode, message));
    }

    static String reason(short errorCode, @Nullable String message) {
        return message == null || message.isBlank() ? Errors.forCode(errorCode).message() : message;
    }
}
