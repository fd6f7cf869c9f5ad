package dev.quorate.raft;

/** The disk cannot take the leader's snapshot for now. The log is as it was, and Raft asks again. */
public final class NoRoomException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NoRoomException(RuntimeException cause) {
        super(cause.getMessage(), cause);
    }
}
