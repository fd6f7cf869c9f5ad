package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.authenticator.SaslClientCallbackHandler;
import org.apache.kafka.common.security.kerberos.KerberosClientCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClientCallbackHandler;
import org.jspecify.annotations.Nullable;

/** How a node or a tool secures the connections that it opens. Making it checks the settings and logs in. */
public final class DialSecurity implements AutoCloseable {
    private final @Nullable TlsEngines tls;
    private final @Nullable SaslLogin login;

    private DialSecurity(@Nullable TlsEngines tls, @Nullable SaslLogin login) {
        this.tls = tls;
        this.login = login;
    }

    /** With the settings of the first controller listener, as Kafka's controllers and brokers do. */
    public static DialSecurity ofNode(NodeSettings node, Credentials credentials) {
        String listener = node.listeners().controllerListenerName();
        SecurityProtocol protocol = node.listeners().controllerProtocol();
        SecuritySettings settings = SecuritySettings.ofListener(node.raw(), listener);
        TlsEngines tls = SecurityProtocols.usesTls(protocol)
                ? new TlsEngines(
                        "connections to controllers",
                        settings,
                        TlsEngines.storedOverrides(node.nodeId(), listener, credentials))
                : null;
        if (!SecurityProtocols.usesSasl(protocol)) {
            return new DialSecurity(tls, null);
        }
        String mechanism =
                node.raw().text("sasl.mechanism.controller.protocol").orElse(SaslConfigs.DEFAULT_SASL_MECHANISM);
        List<String> accepted = settings.list(BrokerSecurityConfigs.SASL_ENABLED_MECHANISMS_CONFIG);
        if (node.roles().isController() && !accepted.contains(mechanism)) {
            throw new SettingsException("sasl.mechanism.controller.protocol is " + mechanism + ", but the listener "
                    + listener + " accepts only " + accepted
                    + ". Set it to one of those, or add it to sasl.enabled.mechanisms.");
        }
        SecuritySettings own = settings.forMechanism(mechanism);
        return new DialSecurity(tls, SaslLogin.ofListener(listener, mechanism, own, callbacks(mechanism, own)));
    }

    /** With the settings of a Kafka client. */
    public static DialSecurity ofClient(SecurityProtocol protocol, RawSettings raw) {
        SecuritySettings settings = SecuritySettings.ofClient(raw);
        String mechanism = raw.text(SaslConfigs.SASL_MECHANISM).orElse(SaslConfigs.DEFAULT_SASL_MECHANISM);
        return new DialSecurity(
                SecurityProtocols.usesTls(protocol) ? new TlsEngines("this client", settings, Map::of) : null,
                SecurityProtocols.usesSasl(protocol)
                        ? SaslLogin.ofClient(mechanism, settings, callbacks(mechanism, settings))
                        : null);
    }

    private static AuthenticateCallbackHandler callbacks(String mechanism, SecuritySettings settings) {
        return settings.instance(
                SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS,
                AuthenticateCallbackHandler.class,
                () -> switch (mechanism) {
                    case SaslLogin.GSSAPI -> new KerberosClientCallbackHandler();
                    case SaslLogin.OAUTHBEARER -> new OAuthBearerSaslClientCallbackHandler();
                    default -> new SaslClientCallbackHandler();
                });
    }

    public boolean usesTls() {
        return tls != null;
    }

    public boolean usesSasl() {
        return login != null;
    }

    /** May read files. */
    public SSLEngine newTlsEngine(HostPort server) {
        return Objects.requireNonNull(tls).forClient(server);
    }

    public SaslInitiator newLogin(InetAddress server) {
        return new SaslInitiator(Objects.requireNonNull(login), server);
    }

    @Override
    public void close() {
        if (tls != null) {
            tls.close();
        }
        if (login != null) {
            login.close();
        }
    }
}
