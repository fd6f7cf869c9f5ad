package dev.quorate.node.rpc;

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

    /** Reports exactly one outcome, on the Raft loop and never inside this call. A failure closes the socket. */
    <Q extends ApiMessage, R extends ApiMessage> void send(
            Api<Q, R> api, Versioned<Q> request, long timeoutMs, Consumer<Outcome<R>> whenDone);

    /** Fails what is outstanding; nothing may be sent afterwards. */
    void close();
}
