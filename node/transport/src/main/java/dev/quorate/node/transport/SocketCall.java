package dev.quorate.node.transport;

import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.FramedCall;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiMessage;

/** A call whose reply goes back on the socket that it came from. */
final class SocketCall<Q extends ApiMessage, R extends ApiMessage> extends FramedCall<Q, R> {
    private final InboundConnection connection;
    private boolean ended;

    SocketCall(
            Api<Q, R> api,
            RequestHeader header,
            ByteBuffer frame,
            Caller caller,
            Authorization authorization,
            InboundConnection connection) {
        super(api, header, frame, caller, authorization);
        this.connection = connection;
    }

    @Override
    public boolean hasCallerLeft() {
        return connection.isClosed();
    }

    /** A second reply would be taken for the answer to the next request. */
    @Override
    protected void deliver(ByteBuffer response) {
        if (!ended) {
            ended = true;
            connection.reply(response);
        }
    }

    @Override
    protected void abandon(String reason) {
        ended = true;
        connection.abandon(reason);
    }
}
