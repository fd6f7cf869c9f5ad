package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Frames;
import dev.quorate.node.protocol.api.Api;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.codec.RequestHeader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.authenticator.SaslInternalConfigs;
import org.apache.kafka.common.security.kerberos.KerberosError;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** The server's side of one SASL login, from its handshake on. It takes a frame at a time, and may block. */
public final class SaslAcceptor {
    /** What one frame led to. */
    public sealed interface Step {}

    /** The peer has more to say. */
    public record Continue(ByteBuffer reply) implements Step {}

    /** The peer has logged in. */
    public record Accepted(ByteBuffer reply, Identity identity) implements Step {}

    /** The connection must close. Without a reply, a client takes the failure for a passing one and tries again. */
    public record Rejected(@Nullable ByteBuffer reply, String reason) implements Step {}

    private record Exchange(ServerMechanism mechanism, SaslServer server, boolean framed, boolean provisional) {}

    private final ListenerSecurity listener;
    private final Function<SaslServer, KafkaPrincipal> principalOf;
    private final @Nullable Identity previous;
    private @Nullable Exchange exchange;

    SaslAcceptor(
            ListenerSecurity listener, Function<SaslServer, KafkaPrincipal> principalOf, @Nullable Identity previous) {
        this.listener = listener;
        this.principalOf = principalOf;
        this.previous = previous;
    }

    public Step accept(ByteBuffer frame) {
        try {
            if (exchange == null) {
                return handshake(frame);
            }
            if (!exchange.framed()) {
                return evaluate(exchange, MessageUtil.byteBufferToArray(frame), null);
            }
            RequestHeader header = RequestHeader.of(frame);
            return evaluate(
                    exchange, read(Apis.SASL_AUTHENTICATE, header, frame).authBytes(), header);
        } catch (SaslException | RuntimeException e) {
            return new Rejected(null, "Its SASL login broke off: " + ExceptionText.describe(e));
        }
    }

    private static <Q extends ApiMessage> Q read(Api<Q, ?> expected, RequestHeader header, ByteBuffer frame)
            throws SaslException {
        if (header.apiKey() != expected.key() || !expected.speaks(header.version())) {
            throw new SaslException("The next request must be a known version of " + expected.name() + ".");
        }
        return Frames.readRequest(expected, header.version(), frame);
    }

    private Step handshake(ByteBuffer frame) throws SaslException {
        RequestHeader header = RequestHeader.of(frame);
        String name = read(Apis.SASL_HANDSHAKE, header, frame).mechanism();
        List<String> offered =
                previous == null ? List.copyOf(listener.mechanisms().keySet()) : List.of(previous.mechanism());
        ServerMechanism mechanism =
                offered.contains(name) ? listener.mechanisms().get(name) : null;
        Errors error = mechanism == null ? Errors.UNSUPPORTED_SASL_MECHANISM : Errors.NONE;
        ByteBuffer reply = Frames.response(
                Apis.SASL_HANDSHAKE,
                header.version(),
                header.correlationId(),
                new SaslHandshakeResponseData().setErrorCode(error.code()).setMechanisms(offered));
        if (mechanism == null) {
            return new Rejected(
                    reply, "It asked for the SASL mechanism " + name + ", and may use only " + offered + ".");
        }
        // After a version 0 handshake the tokens travel bare, with no header.
        boolean framed = header.version() > 0;
        boolean provisional = mechanism.usesMetadata() && !listener.hasCommittedCredentials();
        exchange = new Exchange(mechanism, mechanism.login().newServer(listener.host()), framed, provisional);
        return new Continue(reply);
    }

    private Step evaluate(Exchange exchange, byte[] token, @Nullable RequestHeader header) {
        SaslServer server = exchange.server();
        var response = new SaslAuthenticateResponseData().setErrorMessage(null);
        try {
            response.setAuthBytes(Objects.requireNonNullElse(server.evaluateResponse(token), new byte[0]));
            if (!server.isComplete()) {
                return new Continue(encode(response, header));
            }
            KafkaPrincipal principal = principal(exchange);
            if (exchange.provisional() && !listener.isSuperUser(principal)) {
                return new Rejected(
                        null,
                        principal
                                + " is not in super.users, so it cannot log in until this node has caught up with a leader.");
            }
            long lifetimeMs = lifetimeMs(exchange);
            long expiresAtMs = lifetimeMs == 0 ? Identity.NEVER : Clock.SYSTEM.monotonicMs() + lifetimeMs;
            var identity = new Identity(principal, exchange.mechanism().login().mechanism(), expiresAtMs);
            return new Accepted(encode(response.setSessionLifetimeMs(lifetimeMs), header), identity);
        } catch (SaslException | RuntimeException e) {
            return reject(exchange, e, header);
        }
    }

    private KafkaPrincipal principal(Exchange exchange) {
        SaslServer server = exchange.server();
        KafkaPrincipal principal = principalOf.apply(server);
        if (previous != null && !previous.principal().equals(principal)) {
            throw new SaslAuthenticationException(
                    "A connection cannot change from " + previous.principal() + " to " + principal + ".");
        }
        if (ScramMechanism.isScram(server.getMechanismName())
                && Boolean.parseBoolean((String) server.getNegotiatedProperty(ScramLoginModule.TOKEN_AUTH_CONFIG))) {
            principal.tokenAuthenticated(true);
        }
        return principal;
    }

    /** Zero stands for no limit. */
    private static long lifetimeMs(Exchange exchange) {
        long maxMs = exchange.mechanism().maxSessionMs();
        if (exchange.server()
                        .getNegotiatedProperty(SaslInternalConfigs.CREDENTIAL_LIFETIME_MS_SASL_NEGOTIATED_PROPERTY_KEY)
                instanceof Long expiryMs) {
            long leftMs = Math.max(1, expiryMs - Clock.SYSTEM.wallMs());
            maxMs = maxMs == 0 ? leftMs : Math.min(maxMs, leftMs);
        }
        return Math.min(maxMs, Identity.NEVER / 2);
    }

    /** Only a {@link SaslAuthenticationException} is meant to be shown: other messages may quote what the peer sent. */
    private static Step reject(Exchange exchange, Exception failure, @Nullable RequestHeader header) {
        String name = exchange.mechanism().login().mechanism();
        String message = failure instanceof SaslAuthenticationException
                ? "The " + name + " login was refused. " + failure.getMessage()
                : "The " + name + " login was refused. Check the name and the credentials.";
        boolean passing = exchange.provisional();
        String reason = message;
        if (name.equals(SaslLogin.GSSAPI)) {
            KerberosError error = KerberosError.fromException(failure);
            passing = error != null && error.retriable();
            reason += " (" + ExceptionText.describe(failure) + ")";
        }
        if (header == null || passing) {
            return new Rejected(null, reason);
        }
        var response = new SaslAuthenticateResponseData()
                .setErrorCode(Errors.SASL_AUTHENTICATION_FAILED.code())
                .setErrorMessage(message);
        return new Rejected(encode(response, header), reason);
    }

    private static ByteBuffer encode(SaslAuthenticateResponseData response, @Nullable RequestHeader header) {
        return header == null
                ? ByteBuffer.wrap(response.authBytes())
                : Frames.response(Apis.SASL_AUTHENTICATE, header.version(), header.correlationId(), response);
    }
}
