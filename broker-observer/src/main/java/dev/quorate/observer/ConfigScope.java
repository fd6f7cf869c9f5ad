package dev.quorate.observer;

import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.Optional;

/** The kinds of thing that have dynamic configs. */
public enum ConfigScope {
    /** Named by the topic's name. */
    TOPIC(ConfigRecord.TOPIC),
    /** Named by the broker's id, or by the empty string for the defaults of all brokers. */
    BROKER(ConfigRecord.BROKER),
    /** Named by the group's id. */
    GROUP(ConfigRecord.GROUP),
    /** Named by the subscription's name. */
    CLIENT_METRICS(ConfigRecord.CLIENT_METRICS);

    final byte code;

    ConfigScope(byte code) {
        this.code = code;
    }

    static Optional<ConfigScope> of(byte code) {
        for (ConfigScope scope : values()) {
            if (scope.code == code) {
                return Optional.of(scope);
            }
        }
        return Optional.empty();
    }

    /** Whether Kafka defines this key as a password. */
    boolean isSecret(String key) {
        ConfigKey known = this == BROKER ? ConfigKeys.broker().findBehindPrefix(key) : null;
        return known != null && known.isSensitive();
    }
}
