package dev.quorate.node.transport;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.ApiVersionsHandler;
import dev.quorate.node.protocol.Authorization;
import dev.quorate.node.protocol.Router;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.api.Trait;
import dev.quorate.node.protocol.auth.Caller;
import dev.quorate.node.protocol.codec.MalformedRequestException;
import dev.quorate.node.protocol.codec.RequestHeader;
import dev.quorate.node.transport.security.ExceptionText;
import dev.quorate.node.transport.security.Identity;
import dev.quorate.node.transport.security.ListenerSecurity;
import dev.quorate.node.transport.security.SaslAcceptor;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLSession;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who is at the other end of a connection, and hands each of its requests to the router. Until the peer has
 * logged in, only ApiVersions gets that far.
 */
final class Session {
    private static final int TLS_HANDSHAKE_RECORD = 0x1603;
    private static final long NO_DEADLINE = Long.MAX_VALUE;

    private final SocketServer server;
    private final InboundConnection connection;
    private final OpenListener listener;
    private final Channel channel;
    private final @Nullable ListenerSecurity security;
    private Authorization authorization;
    private @Nullable Identity identity;
    private @Nullable SaslAcceptor login;
    private long loginDeadlineMs = NO_DEADLINE;
    private boolean isNew = true;

    Session(SocketServer server, InboundConnection connection, Channel channel) {
        this.server = server;
        this.connection = connection;
        this.listener = connection.listener();
        this.channel = channel;
        authorization = listener.router().authorization().forConnection();
        security = listener.security();
        if (security == null) {
            identity = Identity.ANONYMOUS;
        } else if (listener.settings().protocol() != SecurityProtocol.PLAINTEXT) {
            startLoginClock();
        }
    }

    private void startLoginClock() {
        loginDeadlineMs = Math.min(loginDeadlineMs, Clock.SYSTEM.monotonicMs() + server.settings.setupTimeoutMs());
    }

    boolean isNew() {
        return isNew;
    }

    boolean isLateToLogIn(long now) {
        return now > loginDeadlineMs;
    }

    void checkLength(int length) {
        boolean beforeLogin = security != null && security.usesSasl() && identity == null;
        int max = beforeLogin ? Objects.requireNonNull(security).maxLoginBytes() : server.limits.frameBytes();
        if (length >= 0 && length <= max) {
            return;
        }
        if (length >>> Short.SIZE == TLS_HANDSHAKE_RECORD) {
            throw refusal("It speaks TLS, and this listener does not. Correct the client's security.protocol.");
        }
        throw refusal(
                "It announced a request of " + Integer.toUnsignedString(length) + " bytes, and the limit is " + max
                        + (beforeLogin
                                ? " before a login (sasl.server.max.receive.size)."
                                : ". Send less in each request, or raise socket.request.max.bytes and the heap."));
    }

    void serve(ByteBuffer frame) {
        if (security != null && !admits(security, frame)) {
            return;
        }
        RequestHeader header = RequestHeader.of(frame);
        Router.Route<?, ?> route = listener.router().route(header.apiKey());
        if (route != null && route.api().speaks(header.version())) {
            isNew &= header.apiKey() == Apis.API_VERSIONS.key();
            dispatch(route, header, frame);
            return;
        }
        ByteBuffer tooNew = ApiVersionsHandler.replyIfTooNew(header);
        if (tooNew == null) {
            String api =
                    route == null ? "API key " + header.apiKey() : route.api().name();
            throw refusal("It sent " + api + " v" + header.version() + ", which this listener does not serve.");
        }
        connection.reply(tooNew);
    }

    private <Q extends ApiMessage, R extends ApiMessage> void dispatch(
            Router.Route<Q, R> route, RequestHeader header, ByteBuffer frame) {
        KafkaPrincipal principal = identity == null ? KafkaPrincipal.ANONYMOUS : identity.principal();
        var caller = new Caller(
                principal,
                connection.address(),
                listener.name(),
                listener.settings().protocol(),
                header.clientId());
        var call = new SocketCall<>(route.api(), header, frame, caller, authorization, connection);
        Runnable serve = () -> {
            server.loop.turns().describe(call);
            route.dispatch(call);
        };
        if (isUrgent(header.apiKey())) {
            serve.run();
        } else {
            server.pacer.admit(call, () -> connection.guard(serve));
        }
    }

    /** On a broker's listener, a Fetch is a consumer's. */
    boolean isUrgent(short apiKey) {
        return listener.settings().isController() && listener.router().serves(apiKey, Trait.URGENT);
    }

    /** Whether the frame goes to the router now. If not, authentication has taken it over. */
    private boolean admits(ListenerSecurity security, ByteBuffer frame) {
        if (!security.usesSasl()) {
            if (identity == null) {
                Optional<SSLSession> tls = TlsHandler.sessionOf(channel);
                onWorker(() -> security.identify(connection.address(), tls), found -> {
                    loggedIn(found);
                    serve(frame);
                });
            }
            return identity != null;
        }
        SaslAcceptor ongoing = login;
        if (ongoing == null) {
            short apiKey = RequestHeader.of(frame).apiKey();
            if (apiKey != Apis.SASL_HANDSHAKE.key()) {
                requireLogin(apiKey);
                return true;
            }
            startLoginClock();
            ongoing = security.newLogin(connection.address(), TlsHandler.sessionOf(channel), identity);
            login = ongoing;
        }
        SaslAcceptor acceptor = ongoing;
        onWorker(() -> acceptor.accept(frame), step -> onStep(step, security.failureDelayMs()));
        return false;
    }

    private void requireLogin(short apiKey) {
        if (identity == null && apiKey != Apis.API_VERSIONS.key()) {
            throw refusal(
                    "It sent a request before logging in. Give the client a SASL security.protocol and credentials.");
        }
        if (identity != null && identity.hasExpired()) {
            throw refusal("The login of " + identity.principal() + " has expired, and it did not log in again.");
        }
    }

    private void onStep(SaslAcceptor.Step step, int failureDelayMs) {
        if (step instanceof SaslAcceptor.Continue more) {
            connection.reply(more.reply());
        } else if (step instanceof SaslAcceptor.Accepted accepted) {
            loggedIn(accepted.identity());
            connection.reply(accepted.reply());
        } else if (step instanceof SaslAcceptor.Rejected rejected) {
            server.loop.schedule(failureDelayMs, () -> connection.abandonAfter(rejected.reply(), rejected.reason()));
        }
    }

    private void loggedIn(Identity who) {
        identity = who;
        authorization = listener.router().authorization().forConnection();
        login = null;
        loginDeadlineMs = NO_DEADLINE;
    }

    private <T> void onWorker(Supplier<T> work, Consumer<T> then) {
        try {
            CompletableFuture.supplyAsync(work, server.loginWorkers)
                    .whenCompleteAsync(
                            (result, failure) -> {
                                if (failure == null) {
                                    connection.guard(() -> then.accept(result));
                                } else {
                                    connection.abandon(
                                            "It could not be identified (" + ExceptionText.describe(failure) + ").");
                                }
                            },
                            server.loop);
        } catch (RejectedExecutionException e) {
            throw refusal(SocketServer.TOO_MANY_LOGINS);
        }
    }

    private static MalformedRequestException refusal(String reason) {
        return new MalformedRequestException(reason, null);
    }
}
