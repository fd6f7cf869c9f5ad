package dev.quorate.harness;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Readable;
import org.apache.kafka.common.requests.AbstractResponse;
import org.jspecify.annotations.Nullable;

/**
 * One blocking connection, for one thread. It is built on Kafka's generated classes alone, so it judges
 * Quorate and Kafka alike. Failures are {@link UncheckedIOException}s.
 */
public final class Wire implements AutoCloseable {
    private static final short API_VERSIONS_VERSION = 3;

    private record Sent(int correlationId, ApiMessageType type, short version, long atNanos) {}

    /**
     * A reply that is yet to be decoded, which may be done once.
     *
     * @param waitedNanos from the request's first byte to the reply's last
     */
    public record Reply(ApiMessageType type, short version, Readable body, long waitedNanos) {
        public <R extends ApiMessage> R data(Class<R> responseType) {
            ApiMessage response = type.newResponse();
            response.read(body, version);
            return responseType.cast(response);
        }

        /** In Kafka's wrapper, which knows where each API keeps its error codes. */
        public AbstractResponse response() {
            return AbstractResponse.parseResponse(ApiKeys.forId(type.apiKey()), body, version);
        }
    }

    private final Socket socket;
    private final DataInputStream input;
    private final Queue<Sent> unanswered = new ArrayDeque<>();
    private @Nullable ApiVersionsResponseData versions;
    private int nextCorrelationId;

    /** Over a socket that is connected already, such as one with TLS. */
    public Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        input = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 16));
    }

    public static Wire connect(String host, int port) {
        try {
            return new Wire(new Socket(host, port)).timeout(Duration.ofSeconds(30));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How long to wait for each reply. */
    public Wire timeout(Duration limit) {
        try {
            socket.setSoTimeout((int) limit.toMillis());
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What the peer advertised when it was first asked. */
    public ApiVersionsResponseData apiVersions() {
        if (versions == null) {
            ApiVersionsRequestData request = new ApiVersionsRequestData()
                    .setClientSoftwareName("harness")
                    .setClientSoftwareVersion("1");
            ApiVersionsResponseData response = call(request, API_VERSIONS_VERSION, ApiVersionsResponseData.class);
            if (response.errorCode() != 0) {
                // A stock controller answers like this while it stops.
                throw new UncheckedIOException(new IOException("ApiVersions failed with code " + response.errorCode()));
            }
            versions = response;
        }
        return versions;
    }

    /** The highest version of this request that both ends speak. */
    public short versionFor(ApiMessage request) {
        ApiVersionsResponseData.ApiVersion range = apiVersions().apiKeys().find(request.apiKey());
        if (range == null) {
            throw new IllegalStateException("The peer does not offer " + ApiMessageType.fromApiKey(request.apiKey()));
        }
        return (short) Math.min(range.maxVersion(), request.highestSupportedVersion());
    }

    public <R extends ApiMessage> R call(ApiMessage request, Class<R> responseType) {
        return call(request, versionFor(request), responseType);
    }

    public <R extends ApiMessage> R call(ApiMessage request, short version, Class<R> responseType) {
        return exchange(request, version).data(responseType);
    }

    public Reply exchange(ApiMessage request, short version) {
        send(request, version);
        return receive();
    }

    /** Sends without waiting. Replies come in order. */
    public void send(ApiMessage request, short version) {
        int correlationId = nextCorrelationId++;
        ApiMessageType type = ApiMessageType.fromApiKey(request.apiKey());
        byte[] frame = frame(request, version, correlationId).array();
        long atNanos = System.nanoTime();
        try {
            socket.getOutputStream().write(frame);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        unanswered.add(new Sent(correlationId, type, version, atNanos));
    }

    /** The request as it travels, with its length. */
    static ByteBuffer frame(ApiMessage request, short version, int correlationId) {
        short headerVersion = ApiMessageType.fromApiKey(request.apiKey()).requestHeaderVersion(version);
        RequestHeaderData header = new RequestHeaderData()
                .setRequestApiKey(request.apiKey())
                .setRequestApiVersion(version)
                .setCorrelationId(correlationId)
                .setClientId("harness");
        ObjectSerializationCache cache = new ObjectSerializationCache();
        int size = header.size(cache, headerVersion) + request.size(cache, version);
        ByteBuffer frame = ByteBuffer.allocate(Integer.BYTES + size).putInt(size);
        ByteBufferAccessor output = new ByteBufferAccessor(frame);
        header.write(output, cache, headerVersion);
        request.write(output, cache, version);
        return frame.flip();
    }

    public <R extends ApiMessage> R receive(Class<R> responseType) {
        return receive().data(responseType);
    }

    /** Returns with the next reply's last byte. */
    public Reply receive() {
        Sent sent = unanswered.remove();
        try {
            byte[] frame = new byte[input.readInt()];
            input.readFully(frame);
            long waitedNanos = System.nanoTime() - sent.atNanos();
            Readable body = new ByteBufferAccessor(ByteBuffer.wrap(frame));
            ResponseHeaderData header = new ResponseHeaderData(body, sent.type().responseHeaderVersion(sent.version()));
            if (header.correlationId() != sent.correlationId()) {
                throw new AssertionError("Reply " + header.correlationId() + " came in place of " + sent);
            }
            return new Reply(sent.type(), sent.version(), body, waitedNanos);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
