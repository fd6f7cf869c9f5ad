package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.authenticator.SaslServerCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;
import org.apache.kafka.common.security.plain.internals.PlainServerCallbackHandler;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A SASL mechanism that a listener accepts.
 *
 * @param maxSessionMs how long a login lasts, or 0 for as long as its credential does
 * @param usesMetadata whether its credentials come from the metadata log
 */
record ServerMechanism(SaslLogin login, long maxSessionMs, boolean usesMetadata) {
    private static final Logger LOG = LoggerFactory.getLogger(ServerMechanism.class);

    static ServerMechanism of(String listener, String name, SecuritySettings ofListener, Credentials credentials) {
        SecuritySettings settings = ofListener.forMechanism(name);
        String callbacksKey = ListenerName.saslMechanismPrefix(name)
                + BrokerSecurityConfigs.SASL_SERVER_CALLBACK_HANDLER_CLASS_CONFIG;
        String bareKey = BrokerSecurityConfigs.SASL_SERVER_CALLBACK_HANDLER_CLASS_CONFIG;
        if (ofListener.raw().text(bareKey).isPresent()) {
            throw new SettingsException(
                    bareKey + " has no effect without a mechanism's prefix, so logins would not be checked"
                            + " by that class. Name it " + RawSettings.prefixOf(listener) + callbacksKey + ".");
        }
        AuthenticateCallbackHandler callbacks = settings.instance(
                callbacksKey, AuthenticateCallbackHandler.class, () -> defaultCallbacks(name, settings, credentials));
        if (callbacks instanceof OAuthBearerUnsecuredValidatorCallbackHandler) {
            LOG.warn(
                    "{} accepts unsigned OAUTHBEARER tokens, which anyone can make. Outside tests, set {}{}.",
                    listener,
                    RawSettings.prefixOf(listener),
                    callbacksKey);
        }
        return new ServerMechanism(
                SaslLogin.ofListener(listener, name, settings, callbacks),
                settings.raw().longValue(BrokerSecurityConfigs.CONNECTIONS_MAX_REAUTH_MS_CONFIG, 0, 0),
                callbacks instanceof ScramCallbacks);
    }

    private static AuthenticateCallbackHandler defaultCallbacks(
            String name, SecuritySettings settings, Credentials credentials) {
        if (ScramMechanism.isScram(name)) {
            return new ScramCallbacks(
                    ScramMechanism.forMechanismName(name),
                    credentials,
                    settings.raw().text("delegation.token.secret.key"));
        }
        return switch (name) {
            case "PLAIN" -> new PlainServerCallbackHandler();
            case SaslLogin.OAUTHBEARER -> new OAuthBearerUnsecuredValidatorCallbackHandler();
            default -> new SaslServerCallbackHandler();
        };
    }
}
