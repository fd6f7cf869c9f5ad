package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.settings.SettingsException;
import dev.quorate.node.protocol.DefaultPrincipalSerde;
import java.util.Map;
import java.util.Objects;
import javax.security.auth.kerberos.KerberosPrincipal;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.network.ChannelBuilders;
import org.apache.kafka.common.security.auth.AuthenticationContext;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.KafkaPrincipalBuilder;
import org.apache.kafka.common.security.auth.KafkaPrincipalSerde;
import org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder;
import org.apache.kafka.common.security.kerberos.KerberosShortNamer;
import org.apache.kafka.common.security.ssl.SslPrincipalMapper;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Names authenticated peers, by the mapping rules or a plug-in, and carries those names in Envelopes. */
final class Principals implements KafkaPrincipalSerde {
    private final Map<String, Object> settings;
    private final SslPrincipalMapper certificateRules;
    private final @Nullable KerberosShortNamer kerberosRules;
    private final KafkaPrincipalSerde serde;

    Principals(SecuritySettings security, boolean usesKerberos) {
        settings = security.asMap();
        String key = BrokerSecurityConfigs.SSL_PRINCIPAL_MAPPING_RULES_CONFIG;
        try {
            certificateRules = SslPrincipalMapper.fromRules((String) settings.get(key));
            key = BrokerSecurityConfigs.SASL_KERBEROS_PRINCIPAL_TO_LOCAL_RULES_CONFIG;
            kerberosRules =
                    usesKerberos ? KerberosShortNamer.fromUnparsedRules(defaultRealm(), security.list(key)) : null;
            key = BrokerSecurityConfigs.PRINCIPAL_BUILDER_CLASS_CONFIG;
            KafkaPrincipalBuilder builder = newBuilder();
            serde = builder.getClass() == DefaultKafkaPrincipalBuilder.class ? DefaultPrincipalSerde.INSTANCE : builder;
        } catch (RuntimeException | LinkageError e) {
            throw new SettingsException(
                    key + " cannot be used (" + ExceptionText.describe(e) + "). Correct or remove it.", e);
        }
    }

    private static String defaultRealm() {
        try {
            return new KerberosPrincipal("anyone").getRealm();
        } catch (IllegalArgumentException noDefault) {
            return "";
        }
    }

    private KafkaPrincipalBuilder newBuilder() {
        return ChannelBuilders.createPrincipalBuilder(settings, kerberosRules, certificateRules);
    }

    /** Plug-ins are written for a builder of their own on each connection, and need not be thread-safe. */
    KafkaPrincipal of(AuthenticationContext context) {
        KafkaPrincipalBuilder builder = newBuilder();
        try {
            return Objects.requireNonNull(builder.build(context), "The principal builder gave no principal");
        } finally {
            if (builder instanceof AutoCloseable closeable) {
                Utils.closeQuietly(closeable, "the principal builder");
            }
        }
    }

    @Override
    public synchronized byte[] serialize(KafkaPrincipal principal) {
        return serde.serialize(principal);
    }

    @Override
    public synchronized KafkaPrincipal deserialize(byte[] bytes) {
        return serde.deserialize(bytes);
    }
}
