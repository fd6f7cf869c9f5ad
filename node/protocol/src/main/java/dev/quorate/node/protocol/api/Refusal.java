package dev.quorate.node.protocol.api;

import java.lang.reflect.Method;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The error with which a whole request fails, for an {@link Api} to put wherever its response has room for one. */
public final class Refusal {
    /** Past this many items the message is left out, so that a refusal is not many times the size of its request. */
    private static final int MAX_MESSAGES = 1000;

    private final short version;
    private final short code;
    private final @Nullable String message;
    private int messagesGiven;

    Refusal(short version, Errors error, @Nullable String message) {
        this.version = version;
        this.code = error.code();
        this.message = message;
    }

    public short version() {
        return version;
    }

    public short code() {
        return code;
    }

    public @Nullable String nextMessage() {
        return messagesGiven++ < MAX_MESSAGES ? message : null;
    }

    /** Uses the setters that Kafka's generator gives a top-level {@code ErrorCode} and {@code ErrorMessage}. */
    <R extends ApiMessage> R atTopOf(R response) {
        try {
            response.getClass().getMethod("setErrorCode", short.class).invoke(response, code);
            for (Method method : response.getClass().getDeclaredMethods()) {
                if (method.getName().equals("setErrorMessage")) {
                    method.invoke(response, message);
                }
            }
            return response;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(response.getClass() + " has no error code, so override Api.refuse", e);
        }
    }
}
