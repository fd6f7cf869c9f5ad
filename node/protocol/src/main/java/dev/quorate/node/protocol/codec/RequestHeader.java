package dev.quorate.node.protocol.codec;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The part of a request's header that every API and version shares. An absent client id is empty. */
public record RequestHeader(short apiKey, short version, int correlationId, String clientId) {
    /** The key, the version, the correlation id and the client id's length. */
    public static final int FIXED_BYTES = 10;

    /**
     * Reads the header at the frame's position, which stays where it is.
     *
     * @throws MalformedRequestException if the frame is too short
     */
    public static RequestHeader of(ByteBuffer frame) {
        ByteBuffer input = frame.duplicate();
        try {
            short apiKey = input.getShort();
            short version = input.getShort();
            int correlationId = input.getInt();
            byte[] clientId = new byte[Math.max(0, input.getShort())];
            input.get(clientId);
            return new RequestHeader(apiKey, version, correlationId, new String(clientId, StandardCharsets.UTF_8));
        } catch (BufferUnderflowException e) {
            throw new MalformedRequestException("The request ends inside its header.", e);
        }
    }
}
