package dev.quorate.node.protocol;

import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Request;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A request that awaits exactly one reply. Any thread may use it, one at a time. */
public interface Call<Q extends ApiMessage, R extends ApiMessage> extends Request<Q> {
    Api<Q, R> api();

    /**
     * Parses on first use, so that a large request costs the thread that serves it.
     *
     * @throws MalformedRequestException after closing the connection; the call then needs no reply
     */
    @Override
    Q data();

    /** Header and body as they arrived, without the length. Valid until the reply. */
    ByteBuffer frame();

    /** The size of {@link #frame}. */
    int sizeBytes();

    void reply(R response);

    default void reply(SharedReply<R> shared) {
        reply(shared.response());
    }

    /** Replies with a header and body that another node encoded for this very request. */
    void replyEncoded(ByteBuffer frame);

    /** Closes the connection in place of a reply, for a request whose sender reads none or must get none. */
    void disconnect(String reason);

    /** Ends a call that has waited for its turn in vain, so that no work is done for nobody. Returns whether it did. */
    default boolean endIfCallerLeft() {
        boolean left = hasCallerLeft();
        if (left) {
            disconnect("It left before its request was served.");
        }
        return left;
    }

    /** Whose time this call uses, as a path in a {@link dev.quorate.node.foundation.loop.FairQueue}. */
    default List<Object> share() {
        return caller().share(api().key());
    }

    default void refuse(Errors error, @Nullable String message) {
        reply(api().refusal(this, error, message));
    }
}
