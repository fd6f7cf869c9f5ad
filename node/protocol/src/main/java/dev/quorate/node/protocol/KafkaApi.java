package dev.quorate.node.protocol;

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

    /** Too short to hold enough keys to be slow, so the generated code reads it alone, which starts sooner. */
    private static final int SHORT_REQUEST_BYTES = 400;

    /** Responses come from peers of our own choosing. */
    private static final int SHORT_RESPONSE_BYTES = 8 * 1024;

    private final short key;
    private final String name;
    private final short minVersion;
    private final short maxVersion;
    private final int firstFlexibleVersion;
    private final boolean forwardable;
    private final MessageClass<Q> requests = new MessageClass<>("RequestData", SHORT_REQUEST_BYTES);
    private final MessageClass<R> responses = new MessageClass<>("ResponseData", SHORT_RESPONSE_BYTES);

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
        private final int shortBytes;
        private volatile @Nullable Constructor<?> constructor;
        private volatile @Nullable StructReader reader;

        MessageClass(String suffix, int shortBytes) {
            this.suffix = suffix;
            this.shortBytes = shortBytes;
        }

        @SuppressWarnings("unchecked") // ApisTest checks each row's type arguments against its name.
        M read(Readable input, short version) {
            try {
                if (input.remaining() > shortBytes && input instanceof MeteredReader metered) {
                    return (M) reader().read(metered, version, isFlexible(version));
                }
                M message = (M) constructor().newInstance();
                message.read(input, version);
                return message;
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("kafka-clients has no usable " + name + suffix, e);
            }
        }

        private Constructor<?> constructor() throws ReflectiveOperationException {
            Constructor<?> known = constructor;
            if (known == null) {
                known = Class.forName(MESSAGE_PACKAGE + name + suffix).getConstructor();
                constructor = known;
            }
            return known;
        }

        private StructReader reader() throws ReflectiveOperationException {
            StructReader known = reader;
            if (known == null) {
                known = new StructReader(constructor().getDeclaringClass());
                reader = known;
            }
            return known;
        }
    }
}
