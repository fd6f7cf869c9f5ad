package dev.quorate.node.transport.security;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.foundation.settings.ConfigProviders;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes TLS engines, from new key and trust stores whenever their files or settings have changed. It reads files. */
final class TlsEngines implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TlsEngines.class);
    private static final long RETRY_MS = 1000;

    private final String subject;
    private final SecuritySettings settings;
    private final Supplier<Map<String, String>> overrides;
    private Map<String, String> lastOverrides = Map.of();
    private SecuritySettings current;
    private SslEngineFactory factory;
    private long nextAttemptMs;
    private String lastFailure = "";

    /** The overrides are store settings that were changed while the node runs. They are not asked for here. */
    TlsEngines(String subject, SecuritySettings settings, Supplier<Map<String, String>> overrides) {
        this.subject = subject;
        this.settings = settings;
        this.overrides = overrides;
        current = settings;
        try {
            factory = load(settings);
        } catch (KafkaException | IllegalArgumentException e) {
            throw new SettingsException(
                    "TLS cannot be set up for " + subject + " (" + ExceptionText.describe(e)
                            + "). Check ssl.keystore.* and ssl.truststore.*.",
                    e);
        }
    }

    /** The store settings that the cluster's metadata holds for one listener of this node. */
    static Supplier<Map<String, String>> storedOverrides(int nodeId, String listener, Credentials credentials) {
        return () -> {
            var stored =
                    new RawSettings(credentials.image().configs().of(ConfigRecord.BROKER, Integer.toString(nodeId)));
            Map<String, String> own = stored.under(RawSettings.prefixOf(listener));
            own.keySet().retainAll(SslConfigs.RECONFIGURABLE_CONFIGS);
            return own;
        };
    }

    private static SslEngineFactory load(SecuritySettings settings) {
        SslEngineFactory loaded = settings.instance(
                SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG, SslEngineFactory.class, DefaultSslEngineFactory::new);
        loaded.configure(settings.asMap());
        // An unknown protocol or cipher suite shows only once an engine is made.
        loaded.createServerSslEngine("", 0);
        return loaded;
    }

    synchronized void requireCertificate() {
        if (factory instanceof DefaultSslEngineFactory && factory.keystore() == null) {
            throw new SettingsException("TLS has no certificate for " + subject
                    + ". Set ssl.keystore.location, or ssl.keystore.key and ssl.keystore.certificate.chain.");
        }
    }

    synchronized SSLEngine forServer(InetSocketAddress client) {
        renew();
        return factory.createServerSslEngine(client.getAddress().getHostAddress(), client.getPort());
    }

    synchronized SSLEngine forClient(HostPort server) {
        renew();
        String nameCheck = (String) current.asMap().get(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG);
        return factory.createClientSslEngine(server.host(), server.port(), nameCheck);
    }

    /** A store that does not load, perhaps because it is half written, leaves the old one in use. */
    private void renew() {
        if (Clock.SYSTEM.monotonicMs() < nextAttemptMs) {
            return;
        }
        try {
            Map<String, String> wanted = overrides.get();
            if (!wanted.equals(lastOverrides) || factory.shouldBeRebuilt(current.asMap())) {
                // Only through the file's providers: whoever may alter configs must not get to name a class or a
                // directory.
                adopt(settings.with(ConfigProviders.resolve(wanted, settings.raw())));
                lastOverrides = wanted;
            }
            lastFailure = "";
        } catch (RuntimeException e) {
            nextAttemptMs = Clock.SYSTEM.monotonicMs() + RETRY_MS;
            String failure = ExceptionText.describe(e);
            if (!failure.equals(lastFailure)) {
                LOG.warn("The changed TLS stores for {} do not load ({}). The old ones stay in use.", subject, failure);
            }
            lastFailure = failure;
        }
    }

    private void adopt(SecuritySettings next) {
        if (factory.shouldBeRebuilt(next.asMap())) {
            SslEngineFactory renewed = load(next);
            close();
            factory = renewed;
            LOG.info("Loaded new TLS stores for {}.", subject);
        }
        current = next;
    }

    @Override
    public synchronized void close() {
        Utils.closeQuietly(factory, "the TLS engine factory");
    }
}
