package dev.quorate.node.replica.state;

/** A committed record that this build cannot replay. Going past it would give a wrong image, so the node stops. */
public final class UnusableRecordException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnusableRecordException(long offset, RuntimeException cause) {
        super("The metadata record at offset " + offset + " cannot be replayed: " + cause.getMessage(), cause);
    }
}
