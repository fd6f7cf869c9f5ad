package dev.quorate.node.transport.security;

import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import dev.quorate.node.catalog.credential.TokenHmac;
import dev.quorate.node.foundation.loop.Clock;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.token.delegation.internals.DelegationTokenCredentialCallback;
import org.apache.kafka.common.utils.internals.SecurityUtils;

/** Gives SCRAM the credentials of users and delegation tokens from the metadata. */
final class ScramCallbacks implements AuthenticateCallbackHandler {
    private final ScramMechanism mechanism;
    private final Credentials credentials;
    private final Optional<String> tokenSecretKey;

    ScramCallbacks(ScramMechanism mechanism, Credentials credentials, Optional<String> tokenSecretKey) {
        this.mechanism = mechanism;
        this.credentials = credentials;
        this.tokenSecretKey = tokenSecretKey;
    }

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException, SaslException {
        String name = "";
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback named) {
                name = named.getDefaultName();
            } else if (callback instanceof DelegationTokenCredentialCallback token) {
                giveToken(name, token);
            } else if (callback instanceof ScramCredentialCallback user) {
                giveUser(name, user);
            } else {
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    private void giveUser(String name, ScramCredentialCallback callback) {
        UserScramCredentialRecord stored = credentials.image().scram().get(name, mechanism.type());
        if (stored != null) {
            callback.scramCredential(
                    new ScramCredential(stored.salt(), stored.storedKey(), stored.serverKey(), stored.iterations()));
        }
    }

    private void giveToken(String tokenId, DelegationTokenCredentialCallback callback) throws SaslException {
        DelegationTokenRecord token = credentials.image().tokens().get(tokenId);
        if (token == null || tokenSecretKey.isEmpty() || token.expirationTimestamp() <= Clock.SYSTEM.wallMs()) {
            return;
        }
        String password = Base64.getEncoder().encodeToString(new TokenHmac(tokenSecretKey.get()).of(tokenId));
        try {
            callback.scramCredential(
                    new ScramFormatter(mechanism).generateCredential(password, mechanism.minIterations()));
        } catch (NoSuchAlgorithmException e) {
            throw new SaslException("This JVM lacks " + mechanism.macAlgorithm(), e);
        }
        callback.tokenOwner(SecurityUtils.parseKafkaPrincipal(token.owner()).getName());
        callback.tokenExpiryTimestamp(token.expirationTimestamp());
    }

    @Override
    public void configure(Map<String, ?> settings, String saslMechanism, List<AppConfigurationEntry> jaas) {}

    @Override
    public void close() {}
}
