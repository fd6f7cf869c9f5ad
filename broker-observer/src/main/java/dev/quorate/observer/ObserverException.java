package dev.quorate.observer;

import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** The observer could not do what was asked. The message names the cause and the remedy. */
public final class ObserverException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ObserverException(String message) {
        super(message);
    }

    ObserverException(String message, Throwable cause) {
        super(message, cause);
    }

    static ObserverException of(Throwable failure) {
        Throwable cause = failure;
        while ((cause instanceof CompletionException || cause instanceof ExecutionException)
                && cause.getCause() != null) {
            cause = cause.getCause();
        }
        return new ObserverException(Objects.requireNonNullElse(cause.getMessage(), cause.toString()), cause);
    }
}
