package dev.quorate.node.protocol.codec;

import org.jspecify.annotations.Nullable;

/** A request that cannot be parsed. It costs its connection and nothing else. */
public final class MalformedRequestException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MalformedRequestException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
