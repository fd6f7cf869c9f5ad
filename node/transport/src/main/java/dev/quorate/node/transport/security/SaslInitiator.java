package dev.quorate.node.transport.security;

import java.net.InetAddress;
import java.util.Optional;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** The client's side of one SASL login. It hashes, and may ask a Kerberos server, so it is not for an event loop. */
public final class SaslInitiator {
    private static final byte[] EMPTY = new byte[0];

    private final SaslLogin login;
    private final InetAddress server;
    private @Nullable SaslClient client;

    SaslInitiator(SaslLogin login, InetAddress server) {
        this.login = login;
        this.server = server;
    }

    public String mechanism() {
        return login.mechanism();
    }

    /** The next token to send, or none once the login is complete. The first call passes no bytes. */
    public Optional<byte[]> respondTo(byte[] challenge) throws SaslException {
        if (client == null) {
            client = login.newClient(server);
            if (!client.hasInitialResponse()) {
                return Optional.of(EMPTY);
            }
        }
        SaslClient started = client;
        if (started.isComplete()) {
            return Optional.empty();
        }
        byte[] token = login.run(() -> started.evaluateChallenge(challenge));
        return token == null && !started.isComplete() ? Optional.of(EMPTY) : Optional.ofNullable(token);
    }
}
