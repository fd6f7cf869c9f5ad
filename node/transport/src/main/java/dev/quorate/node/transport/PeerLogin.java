package dev.quorate.node.transport;

import dev.quorate.node.protocol.Outcome.Cause;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.transport.security.ExceptionText;
import dev.quorate.node.transport.security.SaslInitiator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongConsumer;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.protocol.Errors;

/** Logs in to a peer with SASL, on a socket that carries nothing else meanwhile. */
final class PeerLogin {
    private final PeerSocket socket;
    private final SaslInitiator initiator;
    private final Dialer dialer;
    private final LongConsumer onLoggedIn;

    /** The consumer is given the login's lifetime in milliseconds, or 0 if it does not expire. */
    PeerLogin(PeerSocket socket, SaslInitiator initiator, Dialer dialer, LongConsumer onLoggedIn) {
        this.socket = socket;
        this.initiator = initiator;
        this.dialer = dialer;
        this.onLoggedIn = onLoggedIn;
    }

    void start() {
        var request = new SaslHandshakeRequestData().setMechanism(initiator.mechanism());
        socket.exchange(Apis.SASL_HANDSHAKE, Apis.SASL_HANDSHAKE.maxVersion(), request, response -> {
            if (response.errorCode() == Errors.NONE.code()) {
                respondTo(new SaslAuthenticateResponseData());
            } else if (response.errorCode() == Errors.UNSUPPORTED_SASL_MECHANISM.code()) {
                fail("It accepts only " + response.mechanisms() + ": use one of those.");
            } else {
                fail("It does not use SASL: correct the security protocol.");
            }
        });
    }

    private void respondTo(SaslAuthenticateResponseData challenge) {
        if (challenge.errorCode() != Errors.NONE.code()) {
            fail(Objects.requireNonNullElse(challenge.errorMessage(), "Check the credentials."));
            return;
        }
        dialer.workers.execute(() -> {
            try {
                Optional<byte[]> token = initiator.respondTo(challenge.authBytes());
                dialer.loop.execute(() ->
                        token.ifPresentOrElse(this::send, () -> onLoggedIn.accept(challenge.sessionLifetimeMs())));
            } catch (SaslException | RuntimeException e) {
                dialer.loop.execute(() -> fail(ExceptionText.describe(e)));
            }
        });
    }

    private void send(byte[] token) {
        short version = (short) Math.max(0, socket.versionOf(Apis.SASL_AUTHENTICATE));
        socket.exchange(
                Apis.SASL_AUTHENTICATE,
                version,
                new SaslAuthenticateRequestData().setAuthBytes(token),
                this::respondTo);
    }

    private void fail(String why) {
        socket.fail(
                Cause.AUTHENTICATION_FAILED,
                "The " + initiator.mechanism() + " login to " + socket.peer() + " failed. " + why);
    }
}
