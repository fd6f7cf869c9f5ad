package dev.quorate.node.protocol;

import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** One RPC of Kafka's protocol: its key, the versions that we speak, and how to read and refuse it. */
public interface Api<Q extends ApiMessage, R extends ApiMessage> {
    short key();

    String name();

    short minVersion();

    short maxVersion();

    boolean isFlexible(short version);

    /** Whether a broker may pass it to the controller in an Envelope. */
    boolean isForwardable();

    Q readRequest(MeteredReader input, short version);

    R readResponse(MeteredReader input, short version);

    /** The response that fails the whole request, and each item in it, with this error. */
    R refusal(Q request, short version, Errors error, @Nullable String message);

    default R refusal(Request<Q> request, Errors error, @Nullable String message) {
        return refusal(request.data(), request.version(), error, message);
    }

    default boolean speaks(short version) {
        return version >= minVersion() && version <= maxVersion();
    }
}
