package dev.quorate.node.protocol;

import org.apache.kafka.common.protocol.ApiMessage;

/** Serves one API. It is called on a network thread, which it must not block. */
@FunctionalInterface
public interface Handler<Q extends ApiMessage, R extends ApiMessage> {
    void handle(Call<Q, R> call);
}
