package dev.quorate.node.protocol;

import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** An API of Quorate's own, which borrows the messages of one of Kafka's at version 0. */
record PrivateApi<Q extends ApiMessage, R extends ApiMessage>(short key, String name, Api<Q, R> messages)
        implements Api<Q, R> {
    @Override
    public short minVersion() {
        return 0;
    }

    @Override
    public short maxVersion() {
        return 0;
    }

    @Override
    public boolean isFlexible(short version) {
        return messages.isFlexible(version);
    }

    @Override
    public boolean isForwardable() {
        return messages.isForwardable();
    }

    @Override
    public Q readRequest(MeteredReader input, short version) {
        return messages.readRequest(input, version);
    }

    @Override
    public R readResponse(MeteredReader input, short version) {
        return messages.readResponse(input, version);
    }

    @Override
    public R refusal(Q request, short version, Errors error, @Nullable String message) {
        return messages.refusal(request, version, error, message);
    }
}
