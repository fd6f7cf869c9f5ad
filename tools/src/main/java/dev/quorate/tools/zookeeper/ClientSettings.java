package dev.quorate.tools.zookeeper;

import dev.quorate.tools.cli.CommandException;
import java.util.Map;
import org.apache.zookeeper.client.ZKClientConfig;

/** Turns a broker's {@code zookeeper.*} settings into those of ZooKeeper's client, which spells them differently. */
final class ClientSettings {
    private static final String PREFIX = "zookeeper.";
    private static final int LARGEST_REPLY_BYTES = 256 << 20;
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("ssl.client.enable", "client.secure"),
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
            if (value != null) {
                config.setProperty(PREFIX + ownName, value.strip());
            }
        });
        String hostCheck = broker.get(PREFIX + "ssl.endpoint.identification.algorithm");
        if (hostCheck != null) {
            config.setProperty(PREFIX + "ssl.hostnameVerification", Boolean.toString(!hostCheck.isBlank()));
        }
        if (config.getBoolean(ZKClientConfig.SECURE_CLIENT)) {
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        }
        return config;
    }

    static int timeoutMs(Map<String, String> broker) {
        String key = PREFIX + "connection.timeout.ms";
        String value = broker.getOrDefault(key, "18000").strip();
        if (!value.matches("[1-9]\\d{0,8}")) {
            throw new CommandException(key + " is '" + value + "'. Give a number of milliseconds above 0.");
        }
        return Integer.parseInt(value);
    }
}
