package dev.quorate.image;

/** A record cannot be read, written or replayed. The message says why and holds no secret. */
public final class BadRecordException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadRecordException(String message) {
        super(message);
    }
}
