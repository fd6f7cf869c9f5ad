package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.settings.SettingsException;
import java.net.InetAddress;
import java.security.Principal;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import javax.security.auth.login.LoginException;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.internals.SecurityManagerCompatibility;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.Login;
import org.apache.kafka.common.security.authenticator.DefaultLogin;
import org.apache.kafka.common.security.authenticator.LoginManager;
import org.apache.kafka.common.security.kerberos.KerberosLogin;
import org.apache.kafka.common.security.kerberos.KerberosName;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerRefreshingLogin;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClient;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslServer;
import org.apache.kafka.common.security.plain.internals.PlainSaslServer;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramSaslClient;
import org.apache.kafka.common.security.scram.internals.ScramSaslServer;
import org.jspecify.annotations.Nullable;

/** This process's own identity for one SASL mechanism: a JAAS login, kept fresh where its credential expires. */
final class SaslLogin implements AutoCloseable {
    static final String GSSAPI = SaslConfigs.GSSAPI_MECHANISM;
    static final String OAUTHBEARER = "OAUTHBEARER";

    private final String mechanism;
    private final SecuritySettings settings;
    private final AuthenticateCallbackHandler callbacks;
    private final LoginManager manager;

    private SaslLogin(
            String mechanism, SecuritySettings settings, JaasContext jaas, AuthenticateCallbackHandler callbacks) {
        if (mechanism.equals(GSSAPI) && Boolean.getBoolean("sun.security.jgss.native")) {
            throw new SettingsException(
                    "The native GSS library is not supported. Remove -Dsun.security.jgss.native to use the JDK's Kerberos.");
        }
        this.mechanism = mechanism;
        this.settings = settings;
        this.callbacks = callbacks;
        try {
            callbacks.configure(settings.asMap(), mechanism, jaas.configurationEntries());
            manager = LoginManager.acquireLoginManager(jaas, mechanism, loginClassOf(mechanism), settings.asMap());
        } catch (LoginException | RuntimeException | LinkageError e) {
            throw new SettingsException(
                    "The " + mechanism + " login failed (" + ExceptionText.describe(e)
                            + "). Check its JAAS entry and sasl.* settings.",
                    e);
        }
    }

    /** For a node, which uses the same JAAS entry to accept logins and to log in to its peers. */
    static SaslLogin ofListener(
            String listener, String mechanism, SecuritySettings settings, AuthenticateCallbackHandler callbacks) {
        String key =
                ListenerName.normalised(listener).saslMechanismConfigPrefix(mechanism) + SaslConfigs.SASL_JAAS_CONFIG;
        JaasContext jaas = jaas(
                key,
                "KafkaServer",
                () -> JaasContext.loadServerContext(ListenerName.normalised(listener), mechanism, settings.asMap()));
        return new SaslLogin(mechanism, settings, jaas, callbacks);
    }

    static SaslLogin ofClient(String mechanism, SecuritySettings settings, AuthenticateCallbackHandler callbacks) {
        JaasContext jaas = jaas(
                SaslConfigs.SASL_JAAS_CONFIG, "KafkaClient", () -> JaasContext.loadClientContext(settings.asMap()));
        return new SaslLogin(mechanism, settings, jaas, callbacks);
    }

    private static JaasContext jaas(String key, String section, Supplier<JaasContext> load) {
        try {
            return load.get();
        } catch (IllegalArgumentException | KafkaException | SecurityException e) {
            // The parser's message is left out, since it quotes the text around the mistake: often a password.
            throw new SettingsException(key + " is missing, malformed or names a forbidden login module. Write it as"
                    + " 'LoginModuleClass required option=\"value\";', or give a " + section
                    + " entry in the file that -Djava.security.auth.login.config names.");
        }
    }

    private static Class<? extends Login> loginClassOf(String mechanism) {
        return switch (mechanism) {
            case GSSAPI -> KerberosLogin.class;
            case OAUTHBEARER -> OAuthBearerRefreshingLogin.class;
            default -> DefaultLogin.class;
        };
    }

    String mechanism() {
        return mechanism;
    }

    SaslServer newServer(String host) throws SaslException {
        KerberosName service = mechanism.equals(GSSAPI)
                ? KerberosName.parse(kerberosPrincipal())
                : new KerberosName("kafka", host, "");
        SaslServerFactory own = kafkasServerFactory();
        return required(run(() -> own == null
                ? Sasl.createSaslServer(
                        mechanism, service.serviceName(), service.hostName(), settings.asMap(), callbacks)
                : own.createSaslServer(
                        mechanism, service.serviceName(), service.hostName(), settings.asMap(), callbacks)));
    }

    SaslClient newClient(InetAddress server) throws SaslException {
        boolean kerberos = mechanism.equals(GSSAPI);
        String self = kerberos ? kerberosPrincipal() : null;
        String host = kerberos ? server.getHostName() : server.getHostAddress();
        String[] only = {mechanism};
        SaslClientFactory own = kafkasClientFactory();
        return required(run(() -> own == null
                ? Sasl.createSaslClient(only, self, manager.serviceName(), host, settings.asMap(), callbacks)
                : own.createSaslClient(only, self, manager.serviceName(), host, settings.asMap(), callbacks)));
    }

    /** Not through the JVM's providers, where an application's own kafka-clients may have registered other classes. */
    private @Nullable SaslClientFactory kafkasClientFactory() {
        if (ScramMechanism.isScram(mechanism)) {
            return new ScramSaslClient.ScramSaslClientFactory();
        }
        return mechanism.equals(OAUTHBEARER) ? new OAuthBearerSaslClient.OAuthBearerSaslClientFactory() : null;
    }

    /** Likewise. */
    private @Nullable SaslServerFactory kafkasServerFactory() {
        if (ScramMechanism.isScram(mechanism)) {
            return new ScramSaslServer.ScramSaslServerFactory();
        }
        return switch (mechanism) {
            case PlainSaslServer.PLAIN_MECHANISM -> new PlainSaslServer.PlainSaslServerFactory();
            case OAUTHBEARER -> new OAuthBearerSaslServer.OAuthBearerSaslServerFactory();
            default -> null;
        };
    }

    private <T> T required(@Nullable T party) throws SaslException {
        if (party == null) {
            throw new SaslException("Nothing provides " + mechanism + ". Name its login module in the JAAS entry");
        }
        return party;
    }

    private String kerberosPrincipal() throws SaslException {
        Set<Principal> principals = manager.subject().getPrincipals();
        synchronized (principals) {
            if (principals.isEmpty()) {
                throw new SaslException("The Kerberos login has no principal");
            }
            return principals.iterator().next().getName();
        }
    }

    /** Mechanisms find their credentials in the subject that they run as. */
    <T> @Nullable T run(Callable<T> action) throws SaslException {
        try {
            return SecurityManagerCompatibility.get().callAs(manager.subject(), action);
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            throw e.getCause() instanceof SaslException sasl
                    ? sasl
                    : new SaslException(mechanism + " failed", e.getCause());
        }
    }

    @Override
    public void close() {
        manager.release();
        callbacks.close();
    }
}
