package dev.quorate.node.protocol;

/** How an outbound request ended. */
public sealed interface Outcome<R> {
    /** The peer replied, perhaps with an error code. */
    record Answered<R>(R response, short version) implements Outcome<R> {}

    /** No reply came. */
    record Failed<R>(Cause cause, String detail) implements Outcome<R> {}

    /** Why no reply came. Only after {@code RESET} and {@code TIMED_OUT} may the peer have acted. */
    enum Cause {
        /** The peer's host said that nothing listens there. */
        REFUSED,
        /** The name did not resolve, or there is no route. */
        UNREACHABLE,
        RESET,
        TIMED_OUT,
        UNSUPPORTED_VERSION,
        AUTHENTICATION_FAILED
    }
}
