package dev.quorate.node.transport.security;

import dev.quorate.node.foundation.settings.RawSettings;
import dev.quorate.node.foundation.settings.SettingsException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.network.ListenerName;

/** The {@code ssl.*} and {@code sasl.*} settings of one listener or client, typed as kafka-clients wants them. */
final class SecuritySettings {
    private final ConfigDef definitions;
    private final Map<String, String> text;
    private final Map<String, Object> typed = new HashMap<>();

    private SecuritySettings(ConfigDef definitions, Map<String, String> text) {
        this.definitions = definitions;
        this.text = text;
        typed.putAll(text);
        try {
            typed.putAll(definitions.parse(text));
        } catch (ConfigException | LinkageError e) {
            throw new SettingsException(
                    e.getMessage() + " Correct it; a class belongs in a jar in the plugins directory.", e);
        }
        typed.values().removeIf(Objects::isNull);
    }

    static SecuritySettings ofListener(RawSettings raw, String listener) {
        return new SecuritySettings(BrokerSecurityConfigs.CONFIG_DEF, raw.forListener(listener));
    }

    static SecuritySettings ofClient(RawSettings raw) {
        return new SecuritySettings(new ConfigDef().withClientSslSupport().withClientSaslSupport(), raw.asMap());
    }

    SecuritySettings with(Map<String, String> overrides) {
        var merged = new HashMap<>(text);
        merged.putAll(overrides);
        return new SecuritySettings(definitions, merged);
    }

    /** Settings with the mechanism's prefix win, and can be found both with it and without. */
    SecuritySettings forMechanism(String mechanism) {
        String prefix = ListenerName.saslMechanismPrefix(mechanism);
        Map<String, String> own = new RawSettings(text).under(prefix);
        SecuritySettings overlaid = with(own);
        for (String key : own.keySet()) {
            overlaid.typed.put(prefix + key, overlaid.typed.get(key));
        }
        return overlaid;
    }

    /** Holds secrets. */
    Map<String, Object> asMap() {
        return Collections.unmodifiableMap(typed);
    }

    RawSettings raw() {
        return new RawSettings(text);
    }

    @SuppressWarnings("unchecked") // ConfigDef parses a list into strings.
    List<String> list(String key) {
        return (List<String>) typed.getOrDefault(key, List.of());
    }

    /** An instance of the class that the key names, not yet configured. */
    <T> T instance(String key, Class<T> type, Supplier<T> byDefault) {
        if (!(typed.get(key) instanceof Class<?> named)) {
            return byDefault.get();
        }
        try {
            return named.asSubclass(type).getConstructor().newInstance();
        } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
            throw new SettingsException(
                    key + " names " + named.getName() + ", which cannot be used (" + ExceptionText.describe(e)
                            + "). It must implement " + type.getName()
                            + " and have a public constructor without parameters.",
                    e);
        }
    }
}
