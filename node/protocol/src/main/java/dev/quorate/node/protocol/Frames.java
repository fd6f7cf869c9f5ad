package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.MeteredReader;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.ObjectSerializationCache;

/**
 * Turns requests and responses into frames and back. A frame is a header and a body, without the length that precedes
 * it on a socket. Reading leaves a frame's position alone, and what is read may share the frame's bytes.
 */
public final class Frames {
    private Frames() {}

    public static <Q extends ApiMessage> ByteBuffer request(
            Api<Q, ?> api, short version, int correlationId, String clientId, Q body) {
        byte[] client = clientId.getBytes(StandardCharsets.UTF_8);
        int tagBytes = api.isFlexible(version) ? 1 : 0;
        return withBody(RequestHeader.FIXED_BYTES + client.length + tagBytes, body, version)
                .putShort(api.key())
                .putShort(version)
                .putInt(correlationId)
                .putShort((short) client.length)
                .put(client)
                .rewind();
    }

    public static <R extends ApiMessage> ByteBuffer response(Api<?, R> api, short version, int correlationId, R body) {
        int tagBytes = hasResponseTags(api, version) ? 1 : 0;
        return withBody(Integer.BYTES + tagBytes, body, version).putInt(0, correlationId);
    }

    /** Leaves zeros for the header. The last of them is right as it is for a header without tagged fields. */
    private static ByteBuffer withBody(int headerBytes, ApiMessage body, short version) {
        var cache = new ObjectSerializationCache();
        int size = headerBytes + body.size(cache, version);
        if (size < 0 || size > AnswerBudget.MAX_BYTES) {
            throw new IllegalArgumentException(
                    "it is larger than " + AnswerBudget.MAX_BYTES + " bytes, a quarter of the heap");
        }
        ByteBuffer frame = ByteBuffer.allocate(size);
        body.write(new ByteBufferAccessor(frame.position(headerBytes)), cache, version);
        return frame.flip();
    }

    /** Throws {@link MalformedRequestException} if the frame is not a request of this API, or is too large once decoded. */
    public static <Q extends ApiMessage> Q readRequest(Api<Q, ?> api, short version, ByteBuffer frame) {
        return readRequest(api, version, new MeteredReader(frame, DecodedMemory.MAX_BYTES));
    }

    public static <Q extends ApiMessage> Q readRequest(Api<Q, ?> api, short version, MeteredReader input) {
        try {
            input.skip(RequestHeader.FIXED_BYTES - Short.BYTES);
            input.skip(Math.max(0, input.readShort()));
            if (api.isFlexible(version)) {
                input.skipTaggedFields();
            }
            return api.readRequest(input, version);
        } catch (MalformedRequestException e) {
            throw e;
        } catch (RuntimeException e) {
            throw malformed(api, version, "request", e);
        }
    }

    public static int correlationIdOfResponse(ByteBuffer frame) {
        if (frame.remaining() < Integer.BYTES) {
            throw new MalformedRequestException("The response ends inside its header.", null);
        }
        return frame.getInt(frame.position());
    }

    /** Throws {@link MalformedRequestException} if the frame is not a response of this API. */
    public static <R extends ApiMessage> R readResponse(Api<?, R> api, short version, ByteBuffer frame) {
        try {
            var input = new MeteredReader(frame, Long.MAX_VALUE);
            input.skip(Integer.BYTES);
            if (hasResponseTags(api, version)) {
                input.skipTaggedFields();
            }
            return api.readResponse(input, bodyVersion(api, version, input));
        } catch (RuntimeException e) {
            throw malformed(api, version, "response", e);
        }
    }

    /** A peer that does not know our version of ApiVersions says so in version 0. */
    private static short bodyVersion(Api<?, ?> api, short version, MeteredReader body) {
        return api.key() == Apis.API_VERSIONS.key() && body.slice().readShort() == Errors.UNSUPPORTED_VERSION.code()
                ? 0
                : version;
    }

    /** ApiVersions keeps the oldest header, since its sender does not yet know what the peer speaks. */
    private static boolean hasResponseTags(Api<?, ?> api, short version) {
        return api.isFlexible(version) && api.key() != Apis.API_VERSIONS.key();
    }

    private static MalformedRequestException malformed(
            Api<?, ?> api, short version, String kind, RuntimeException cause) {
        return new MalformedRequestException(
                "Not a valid " + api.name() + " v" + version + " " + kind + " (" + cause + ").", cause);
    }
}
