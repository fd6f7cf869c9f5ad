package dev.quorate.tools.zookeeper;

/** An item that cannot be carried. The message completes a sentence that begins with the item's name. */
final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(String reason) {
        super(reason, null, false, false);
    }
}
