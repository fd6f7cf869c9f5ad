package dev.quorate.zookeeper;

/** An item that cannot be carried. The message completes a sentence that begins with the item's name. */
final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnreadableException(String reason) {
        super(reason, null, false, false);
    }
}
