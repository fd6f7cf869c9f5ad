package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.auth.Permissions;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.MeteredReader;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** A call that arrived as a frame, on a socket or in an Envelope. Subclasses say where the reply goes. */
public abstract class FramedCall<Q extends ApiMessage, R extends ApiMessage> implements Call<Q, R> {
    private final Api<Q, R> api;
    private final RequestHeader header;
    private final ByteBuffer frame;
    private final Caller caller;
    private final Authorization authorization;
    private @Nullable Q data;
    private @Nullable Permissions permissions;
    private Cleaner.@Nullable Cleanable metered;

    protected FramedCall(
            Api<Q, R> api, RequestHeader header, ByteBuffer frame, Caller caller, Authorization authorization) {
        this.api = api;
        this.header = header;
        this.frame = frame;
        this.caller = caller;
        this.authorization = authorization;
    }

    /** Takes the reply's header and body. */
    protected abstract void deliver(ByteBuffer response);

    /** Ends the call without a reply. */
    protected abstract void abandon(String reason);

    @Override
    public final Api<Q, R> api() {
        return api;
    }

    @Override
    public final short version() {
        return header.version();
    }

    @Override
    public final Caller caller() {
        return caller;
    }

    @Override
    public final ByteBuffer frame() {
        return frame.duplicate();
    }

    @Override
    public final int sizeBytes() {
        return frame.remaining();
    }

    @Override
    public final Permissions permissions() {
        if (permissions == null) {
            permissions = authorization.permissionsOf(caller, api, version());
        }
        return permissions;
    }

    @Override
    public final Q data() {
        if (data == null) {
            var input = new MeteredReader(frame, DecodedMemory.OF_PROCESS.availableTo(api));
            try {
                data = Frames.readRequest(api, version(), input);
            } catch (MalformedRequestException e) {
                disconnect(String.valueOf(e.getMessage()));
                throw e;
            }
            metered = DecodedMemory.OF_PROCESS.charge(this, input.decodedBytes());
        }
        return data;
    }

    @Override
    public void reply(R response) {
        encodeAndReply(() -> Frames.response(api, version(), header.correlationId(), response));
    }

    @Override
    public final void reply(SharedReply<R> shared) {
        encodeAndReply(() -> shared.frameFor(api, version(), header.correlationId()));
    }

    private void encodeAndReply(Supplier<ByteBuffer> encode) {
        ByteBuffer encoded;
        try {
            encoded = encode.get();
        } catch (RuntimeException e) {
            disconnect("The reply to " + api.name() + " v" + version() + " cannot be encoded (" + e + ").");
            return;
        }
        replyEncoded(encoded);
    }

    @Override
    public final void replyEncoded(ByteBuffer response) {
        release();
        deliver(response);
    }

    @Override
    public final void disconnect(String reason) {
        release();
        abandon(reason);
    }

    /** For the log. */
    @Override
    public final String toString() {
        return api.name() + " of " + sizeBytes() + " bytes from " + caller.principal() + " at "
                + caller.address().getHostAddress();
    }

    /** Gives back the decoded request's share of the heap. A subclass that replies by another road calls it. */
    protected final void release() {
        if (metered != null) {
            metered.clean();
        }
    }
}
