package dev.quorate.node.rpc;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** A call that arrived as a frame, on a socket or in an Envelope. Subclasses say where the reply goes. */
public abstract class FramedCall<Q extends ApiMessage, R extends ApiMessage> implements Call<Q, R> {
    /** Every request may take this much whatever the others hold, so that votes and heartbeats always get through. */
    private static final long UNMETERED_BYTES = 16 * 1024;

    /** Shared by every node in this process, as the heap is. */
    private static final AtomicLong DECODED_BYTES = new AtomicLong();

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
            long free = MeteredReader.MAX_DECODED_BYTES - DECODED_BYTES.get();
            long available = Math.max(UNMETERED_BYTES, hasLargeRefusals() ? free / 4 : free);
            var input = new MeteredReader(frame, available);
            try {
                data = Frames.readRequest(api, version(), input);
            } catch (MalformedRequestException e) {
                disconnect(String.valueOf(e.getMessage()));
                throw e;
            }
            if (input.decodedBytes() > UNMETERED_BYTES) {
                metered = Meter.charge(this, input.decodedBytes());
            }
        }
        return data;
    }

    @Override
    public void reply(R response) {
        ByteBuffer encoded;
        try {
            encoded = Frames.response(api, version(), header.correlationId(), response);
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

    /** In these, a partition takes a few bytes to name and a few hundred to refuse. */
    private boolean hasLargeRefusals() {
        return api.key() == Apis.FETCH.key() || api.key() == Apis.PRODUCE.key();
    }

    /** Gives back the decoded request's share of the heap. A subclass that replies by another road calls it. */
    protected final void release() {
        if (metered != null) {
            metered.clean();
        }
    }

    /** A call that is dropped unanswered, as when its handler throws, gives its share back once it is collected. */
    private static final class Meter {
        private static final Cleaner CLEANER = Cleaner.create();

        static Cleaner.Cleanable charge(Object call, long bytes) {
            DECODED_BYTES.addAndGet(bytes);
            return CLEANER.register(call, () -> DECODED_BYTES.addAndGet(-bytes));
        }
    }
}
