package dev.quorate.node.net;

import dev.quorate.node.rpc.ApiVersionsHandler;
import dev.quorate.node.rpc.Apis;
import dev.quorate.node.rpc.Caller;
import dev.quorate.node.rpc.MalformedRequestException;
import dev.quorate.node.rpc.RequestHeader;
import dev.quorate.node.rpc.Router;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.auth.KafkaPrincipal;

/** Knows who is at the other end of a connection, and hands each of its requests to the router. */
final class Session {
    private static final int TLS_HANDSHAKE_RECORD = 0x1603;

    private final InboundConnection connection;
    private final KafkaPrincipal principal = KafkaPrincipal.ANONYMOUS;
    private boolean isNew = true;

    Session(InboundConnection connection) {
        this.connection = connection;
    }

    boolean isNew() {
        return isNew;
    }

    static String describeBadLength(int length, int max) {
        if (length >>> Short.SIZE == TLS_HANDSHAKE_RECORD) {
            return "It speaks TLS, and this listener does not. Correct the client's security.protocol.";
        }
        return "It announced a request of " + Integer.toUnsignedString(length) + " bytes, and the limit is " + max
                + ". Send less in each request, or raise socket.request.max.bytes and the heap.";
    }

    void serve(ByteBuffer frame) {
        RequestHeader header = RequestHeader.of(frame);
        Router.Route<?, ?> route = connection.listener().router().route(header.apiKey());
        if (route != null && route.api().speaks(header.version())) {
            isNew &= header.apiKey() == Apis.API_VERSIONS.key();
            dispatch(route, header, frame);
            return;
        }
        ByteBuffer tooNew = ApiVersionsHandler.replyIfTooNew(header);
        if (tooNew == null) {
            String api =
                    route == null ? "API key " + header.apiKey() : route.api().name();
            throw new MalformedRequestException(
                    "It sent " + api + " v" + header.version() + ", which this listener does not serve.", null);
        }
        connection.reply(tooNew);
    }

    private <Q extends ApiMessage, R extends ApiMessage> void dispatch(
            Router.Route<Q, R> route, RequestHeader header, ByteBuffer frame) {
        OpenListener listener = connection.listener();
        var caller = new Caller(
                principal,
                connection.address(),
                listener.name(),
                listener.settings().protocol(),
                header.clientId());
        route.dispatch(new SocketCall<>(route.api(), header, frame, caller, connection));
    }
}
