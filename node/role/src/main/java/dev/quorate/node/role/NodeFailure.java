package dev.quorate.node.role;

/** Why a node cannot go on, in one line for its operator. */
public final class NodeFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NodeFailure(String message) {
        super(message);
    }
}
