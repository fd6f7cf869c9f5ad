package dev.quorate.zookeeper;

import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.key.ValueType;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.client.ZKClientConfig;

/** Turns a broker's {@code zookeeper.*} settings into those of ZooKeeper's client, which spells them differently. */
final class ClientSettings {
    private static final String PREFIX = "zookeeper.";
    private static final int LARGEST_REPLY_BYTES = 256 << 20;
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("ssl.keystore.location", "ssl.keyStore.location"),
            Map.entry("ssl.keystore.password", "ssl.keyStore.password"),
            Map.entry("ssl.keystore.type", "ssl.keyStore.type"),
            Map.entry("ssl.truststore.location", "ssl.trustStore.location"),
            Map.entry("ssl.truststore.password", "ssl.trustStore.password"),
            Map.entry("ssl.truststore.type", "ssl.trustStore.type"),
            Map.entry("ssl.protocol", "ssl.protocol"),
            Map.entry("ssl.enabled.protocols", "ssl.enabledProtocols"),
            Map.entry("ssl.cipher.suites", "ssl.ciphersuites"),
            Map.entry("ssl.crl.enable", "ssl.crl"),
            Map.entry("ssl.ocsp.enable", "ssl.ocsp"));

    private static final Set<String> LISTS = Set.of("ssl.enabled.protocols", "ssl.cipher.suites");
    private static final String HOST_CHECK = PREFIX + "ssl.hostnameVerification";

    private ClientSettings() {}

    /** The client's own system properties apply where the broker's settings say nothing. */
    static ZKClientConfig of(Map<String, String> broker) {
        // The list of a large cluster's topics outgrows the default of 1 MiB, and only this property lifts it fully.
        System.getProperties().putIfAbsent(ZKClientConfig.JUTE_MAXBUFFER, Integer.toString(LARGEST_REPLY_BYTES));
        var config = new ZKClientConfig();
        // FIPS mode is the client's default, and bars DIGEST-MD5, with which most brokers log in.
        config.setProperty(PREFIX + "fips-mode", System.getProperty(PREFIX + "fips-mode", "false"));
        // Closing is our one blocking call, and would wait a whole session for a server that is silent.
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, "500");
        NAMES.forEach((kafkaName, ownName) -> {
            String value = broker.get(PREFIX + kafkaName);
            if (value != null && !value.isEmpty()) {
                // Kafka allows spaces in a list, and the client does not.
                config.setProperty(
                        PREFIX + ownName, LISTS.contains(kafkaName) ? String.join(",", ValueType.items(value)) : value);
            }
        });
        String hostCheck = broker.get(PREFIX + "ssl.endpoint.identification.algorithm");
        if (hostCheck != null) {
            config.setProperty(HOST_CHECK, Boolean.toString(!hostCheck.isBlank()));
        }
        if (!config.getBoolean(HOST_CHECK, true)) {
            // The client is written for Netty 4.1. Ours checks the host's name too, unless it is told not to.
            System.setProperty("io.netty.handler.ssl.defaultEndpointVerificationAlgorithm", "NONE");
        }
        // The client would take any misspelling of "true" for plain text.
        boolean secure = new RawSettings(broker)
                .flag(PREFIX + "ssl.client.enable", config.getBoolean(ZKClientConfig.SECURE_CLIENT));
        config.setProperty(ZKClientConfig.SECURE_CLIENT, Boolean.toString(secure));
        if (secure) {
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        }
        return config;
    }

    static int timeoutMs(Map<String, String> broker) {
        return new RawSettings(broker).intValue(PREFIX + "connection.timeout.ms", 18_000, 1);
    }
}
