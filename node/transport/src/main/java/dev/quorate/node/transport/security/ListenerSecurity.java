package dev.quorate.node.transport.security;

import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.Listener;
import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.apache.kafka.common.config.SslClientAuth;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;
import org.apache.kafka.common.security.auth.PlaintextAuthenticationContext;
import org.apache.kafka.common.security.auth.SaslAuthenticationContext;
import org.apache.kafka.common.security.auth.SslAuthenticationContext;
import org.jspecify.annotations.Nullable;

/** How one listener learns who its peers are. Making it checks the settings. Its methods may block. */
public final class ListenerSecurity implements AutoCloseable {
    /** Twice the largest Kerberos ticket that Active Directory issues. */
    private static final int MAX_LOGIN_BYTES = 128 * 1024;

    private final Listener listener;
    private final AuthorizerSettings authorizer;
    private final Credentials credentials;
    private final Principals principals;
    private final @Nullable TlsEngines tls;
    private final Map<String, ServerMechanism> mechanisms = new LinkedHashMap<>();
    private final int maxLoginBytes;
    private final int failureDelayMs;

    public ListenerSecurity(Listener listener, NodeSettings node, Credentials credentials) {
        this.listener = listener;
        this.authorizer = node.authorizer();
        this.credentials = credentials;
        SecuritySettings settings = SecuritySettings.ofListener(node.raw(), listener.name());
        RawSettings raw = settings.raw();
        maxLoginBytes = raw.intValue(BrokerSecurityConfigs.SASL_SERVER_MAX_RECEIVE_SIZE_CONFIG, MAX_LOGIN_BYTES, 1);
        failureDelayMs = raw.intValue("connection.failed.authentication.delay.ms", 100, 0);
        List<String> names =
                usesSasl() ? settings.list(BrokerSecurityConfigs.SASL_ENABLED_MECHANISMS_CONFIG) : List.of();
        if (usesSasl() && names.isEmpty()) {
            throw new SettingsException("The listener " + listener.name()
                    + " uses SASL, and sasl.enabled.mechanisms is empty. Name a mechanism.");
        }
        principals = new Principals(settings, names.contains(SaslLogin.GSSAPI));
        tls = SecurityProtocols.usesTls(listener.protocol()) ? tlsOf(node, settings) : null;
        try {
            for (String name : names) {
                mechanisms.computeIfAbsent(
                        name, unused -> ServerMechanism.of(listener.name(), name, settings, credentials));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private TlsEngines tlsOf(NodeSettings node, SecuritySettings settings) {
        // As in Kafka, a SASL listener asks for client certificates only by a setting of its own.
        String clientAuth = BrokerSecurityConfigs.SSL_CLIENT_AUTH_CONFIG;
        boolean inherits = !usesSasl()
                || node.raw()
                        .text(RawSettings.prefixOf(listener.name()) + clientAuth)
                        .isPresent();
        if (SslClientAuth.forConfig(settings.raw().text(clientAuth).orElse("none")) == null) {
            throw settings.raw().invalid(clientAuth, "Use required, requested or none.");
        }
        var engines = new TlsEngines(
                "the listener " + listener.name(),
                inherits ? settings : settings.with(Map.of(clientAuth, "none")),
                TlsEngines.storedOverrides(node.nodeId(), listener.name(), credentials));
        engines.requireCertificate();
        return engines;
    }

    public boolean usesTls() {
        return tls != null;
    }

    public boolean usesSasl() {
        return SecurityProtocols.usesSasl(listener.protocol());
    }

    /** The largest request that is read before a SASL login. */
    public int maxLoginBytes() {
        return maxLoginBytes;
    }

    /** How long a failed login waits for its answer, which slows guessing. */
    public int failureDelayMs() {
        return failureDelayMs;
    }

    public KafkaPrincipalSerde principalSerde() {
        return principals;
    }

    public SSLEngine newTlsEngine(InetSocketAddress client) {
        return Objects.requireNonNull(tls).forServer(client);
    }

    /** For a listener without SASL, where the certificate, or nothing, says who the peer is. */
    public Identity identify(InetAddress address, Optional<SSLSession> session) {
        AuthenticationContext context = usesTls()
                ? new SslAuthenticationContext(session.orElseThrow(), address, listener.name())
                : new PlaintextAuthenticationContext(address, listener.name());
        return new Identity(principals.of(context), "", Identity.NEVER);
    }

    /** Starts a SASL login. It does not block. */
    public SaslAcceptor newLogin(InetAddress address, Optional<SSLSession> session, @Nullable Identity previous) {
        return new SaslAcceptor(
                this,
                server -> principals.of(
                        new SaslAuthenticationContext(server, listener.protocol(), address, listener.name(), session)),
                previous);
    }

    Map<String, ServerMechanism> mechanisms() {
        return mechanisms;
    }

    String host() {
        return listener.advertised().host();
    }

    boolean hasCommittedCredentials() {
        return credentials.isCommitted();
    }

    /** Without an authorizer, everyone who logs in may do everything. */
    boolean isSuperUser(KafkaPrincipal principal) {
        return authorizer.className().isEmpty() || authorizer.superUsers().contains(AclRules.nameOf(principal));
    }

    @Override
    public void close() {
        if (tls != null) {
            tls.close();
        }
        for (ServerMechanism mechanism : mechanisms.values()) {
            mechanism.login().close();
        }
    }
}
