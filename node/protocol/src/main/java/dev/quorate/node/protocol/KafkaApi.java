package dev.quorate.node.protocol;

import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** An API whose messages are Kafka's generated classes. */
final class KafkaApi<Q extends ApiMessage, R extends ApiMessage> implements Api<Q, R> {
    static final int NEVER_FLEXIBLE = Short.MAX_VALUE;

    private final short key;
    private final String name;
    private final short minVersion;
    private final short maxVersion;
    private final int firstFlexibleVersion;
    private final boolean forwardable;
    private final MessageReader<Q> requests;
    private final MessageReader<R> responses;

    private KafkaApi(int key, String name, int minVersion, int maxVersion, int firstFlexible, boolean forwardable) {
        this.key = (short) key;
        this.name = name;
        this.minVersion = (short) minVersion;
        this.maxVersion = (short) maxVersion;
        this.firstFlexibleVersion = firstFlexible;
        this.forwardable = forwardable;
        this.requests = new MessageReader<>(name + "RequestData");
        this.responses = new MessageReader<>(name + "ResponseData");
    }

    static <Q extends ApiMessage, R extends ApiMessage> Api<Q, R> direct(
            int key, String name, int minVersion, int maxVersion, int firstFlexible) {
        return new KafkaApi<>(key, name, minVersion, maxVersion, firstFlexible, /* forwardable= */ false);
    }

    static <Q extends ApiMessage, R extends ApiMessage> Api<Q, R> forwardable(
            int key, String name, int minVersion, int maxVersion, int firstFlexible) {
        return new KafkaApi<>(key, name, minVersion, maxVersion, firstFlexible, /* forwardable= */ true);
    }

    @Override
    public short key() {
        return key;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public short minVersion() {
        return minVersion;
    }

    @Override
    public short maxVersion() {
        return maxVersion;
    }

    @Override
    public boolean isFlexible(short version) {
        return version >= firstFlexibleVersion;
    }

    @Override
    public boolean isForwardable() {
        return forwardable;
    }

    @Override
    public Q readRequest(MeteredReader input, short version) {
        return requests.read(input, version);
    }

    @Override
    public R readResponse(MeteredReader input, short version) {
        return responses.read(input, version);
    }

    @Override
    @SuppressWarnings("unchecked") // The name picks the response class here as it does for reading.
    public R refusal(Q request, short version, Errors error, @Nullable String message) {
        return (R) new Refusal(version, error, message).of(name, request);
    }

    @Override
    public String toString() {
        return name;
    }
}
