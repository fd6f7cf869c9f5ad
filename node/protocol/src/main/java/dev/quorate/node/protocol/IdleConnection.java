package dev.quorate.node.protocol;

/**
 * A connection that carries nothing, and is held only to learn when it ends. The peer's kernel closes it when the
 * process dies, and answers its keepalives for as long as the host can be reached, even while the process is paused.
 */
public interface IdleConnection {
    /** The connection ends between one and two of these after the peer's host has fallen silent. */
    int KEEPALIVE_SECONDS = 1;

    /** What becomes of the connection. Only {@code ACCEPTED} is followed by another event, which ends it. */
    enum Event {
        ACCEPTED,
        /** The peer's host said that nothing listens there. */
        REFUSED,
        /** Nothing came back in time, or there is no route. */
        UNANSWERED,
        /** The peer closed it in order, as a kernel does for a process that has died. No firewall does that. */
        CLOSED,
        /** It was reset, or a keepalive went unanswered. */
        BROKEN
    }

    /** For the Raft loop. No event follows. */
    void close();
}
