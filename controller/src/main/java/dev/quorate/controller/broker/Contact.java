package dev.quorate.controller.broker;

/**
 * How a broker stands with the active controller, judged by its heartbeats and its fetches.
 *
 * @param lastHeardMs or when this controller took over, if that is later
 */
public record Contact(Link link, long lastHeardMs) {
    /** The state of the connections on which the broker's last requests came. */
    public enum Link {
        /** It has not reached this controller yet. */
        NONE,
        /** At least one of them is open. */
        OPEN,
        CLOSED
    }
}
