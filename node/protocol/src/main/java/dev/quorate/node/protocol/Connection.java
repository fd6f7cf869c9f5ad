package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** Carries requests to one peer, one at a time and in order. Any thread may send. */
public interface Connection {
    /** Builds a request for the highest version that both ends speak. */
    @FunctionalInterface
    interface Versioned<Q> {
        /** Returns null if that version cannot say what is meant, which fails the send as unsupported. */
        @Nullable
        Q at(short version);
    }

    /**
     * Reports exactly one outcome, on the Raft loop and never inside this call. A failure closes the socket. While a
     * response is arriving, the time-out counts from its latest byte.
     */
    <Q extends ApiMessage, R extends ApiMessage> void send(
            Api<Q, R> api, Versioned<Q> request, long timeoutMs, Consumer<Outcome<R>> whenDone);

    /** Fails what is outstanding; nothing may be sent afterwards. */
    void close();

    /** Closes because the wrong node answered. The next connection to this name tries its other addresses first. */
    default void reject() {
        close();
    }

    /** Runs the listener on the Raft loop, now and then, for as long as a slow response keeps arriving. */
    default void whileReceiving(Runnable listener) {}
}
