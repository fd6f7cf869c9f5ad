package dev.quorate.node.catalog.config;

import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.jspecify.annotations.Nullable;

/**
 * Checks new values of broker configs. As in Kafka this falls to the broker that forwards them, or to the tool: a
 * controller stores them unchecked, since its brokers may be of a release with other keys.
 */
public final class BrokerRules {
    private BrokerRules() {}

    /** A null in {@code changes} deletes the key, which is always allowed. Keys of plug-ins pass. */
    public static void check(String resourceName, Map<String, @Nullable String> changes) {
        for (var change : changes.entrySet()) {
            String value = change.getValue();
            ConfigKey key = ConfigKeys.broker().findBehindPrefix(change.getKey());
            if (value != null && key != null) {
                check(resourceName, change.getKey(), key, value);
            }
        }
    }

    private static void check(String resourceName, String name, ConfigKey key, String value) {
        boolean forListener = !name.equals(key.name());
        if (key.scope() == ConfigKey.Scope.READ_ONLY && !forListener) {
            throw new InvalidRequestException(
                    name + " cannot change while a broker runs. Set it in the settings file and restart.");
        }
        if (!forListener && isKeyMaterial(name)) {
            throw new InvalidRequestException(
                    name + " changes for one listener at a time. Put listener.name.NAME. in front of it.");
        }
        if (!key.accepts(value)) {
            throw new InvalidRequestException(ConfigErrors.badValue(key, value));
        }
        if (resourceName.isEmpty() && key.scope() != ConfigKey.Scope.CLUSTER_WIDE) {
            throw new InvalidRequestException(
                    ConfigErrors.quote(name) + " has no cluster-wide default. Set it for one broker, by its id.");
        }
    }

    private static boolean isKeyMaterial(String name) {
        return name.startsWith("ssl.keystore.")
                || name.startsWith("ssl.truststore.")
                || name.equals("ssl.key.password");
    }
}
