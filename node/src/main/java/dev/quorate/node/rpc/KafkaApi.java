package dev.quorate.node.rpc;

import java.lang.reflect.Constructor;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Readable;
import org.jspecify.annotations.Nullable;

/**
 * An API whose messages are Kafka's generated classes. They are found by name on first use, because loading all of
 * them costs a cold JVM half a second.
 */
final class KafkaApi<Q extends ApiMessage, R extends ApiMessage> implements Api<Q, R> {
    static final int NEVER_FLEXIBLE = Short.MAX_VALUE;
    private static final String MESSAGE_PACKAGE = "org.apache.kafka.common.message.";

    private final short key;
    private final String name;
    private final short minVersion;
    private final short maxVersion;
    private final int firstFlexibleVersion;
    private final boolean forwardable;
    private final MessageClass<Q> requests = new MessageClass<>("RequestData");
    private final MessageClass<R> responses = new MessageClass<>("ResponseData");

    private KafkaApi(int key, String name, int minVersion, int maxVersion, int firstFlexible, boolean forwardable) {
        this.key = (short) key;
        this.name = name;
        this.minVersion = (short) minVersion;
        this.maxVersion = (short) maxVersion;
        this.firstFlexibleVersion = firstFlexible;
        this.forwardable = forwardable;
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
    public Q readRequest(Readable input, short version) {
        return requests.read(input, version);
    }

    @Override
    public R readResponse(Readable input, short version) {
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

    private final class MessageClass<M extends ApiMessage> {
        private final String suffix;
        private volatile @Nullable Constructor<?> constructor;

        MessageClass(String suffix) {
            this.suffix = suffix;
        }

        M read(Readable input, short version) {
            M message = empty();
            message.read(input, version);
            return message;
        }

        @SuppressWarnings("unchecked") // ApisTest checks each row's type arguments against its name.
        private M empty() {
            try {
                Constructor<?> known = constructor;
                if (known == null) {
                    known = Class.forName(MESSAGE_PACKAGE + name + suffix).getConstructor();
                    constructor = known;
                }
                return (M) known.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("kafka-clients has no usable " + name + suffix, e);
            }
        }
    }
}
