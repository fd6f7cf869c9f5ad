package dev.quorate.node.transport.security;

import java.util.Objects;

/** Puts the libraries' nested exceptions into a few words. */
public final class ExceptionText {
    private ExceptionText() {}

    /** The outermost message says what was tried, and the innermost why it failed. */
    public static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String why =
                Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        String what = failure.getMessage();
        return what == null || what.contains(why) ? why : what + ": " + why;
    }
}
