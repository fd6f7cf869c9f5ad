package dev.quorate.raft;

/** Bytes from a peer are not what they claim to be. Nothing was stored, and Raft asks again. */
public final class CorruptDataException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CorruptDataException(String message) {
        super(message);
    }
}
