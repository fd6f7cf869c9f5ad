package dev.quorate.node.foundation.settings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.utils.Utils;

/** Replaces references such as <code>${file:/path:key}</code> through the providers in {@code config.providers}. */
public final class ConfigProviders {
    static final String KEY = "config.providers";

    private ConfigProviders() {}

    /** For settings that name their own providers. */
    public static Map<String, String> resolve(Map<String, String> values) {
        var raw = new RawSettings(values);
        return resolve(raw.asMap(), raw);
    }

    /** A reference that stays unresolved is an error, or it would be taken for the password itself. */
    public static Map<String, String> resolve(Map<String, String> values, RawSettings providers) {
        List<String> names = providers.list(KEY);
        Map<String, String> resolved =
                names.isEmpty() || values.isEmpty() ? values : transform(values, providers, names);
        var watched = new ArrayList<>(List.of("file", "env", "directory"));
        watched.addAll(names);
        for (var entry : resolved.entrySet()) {
            for (String name : watched) {
                if (entry.getValue().contains("${" + name + ":")) {
                    throw new SettingsException(entry.getKey() + " refers to the config provider '" + name + "', which "
                            + (names.contains(name)
                                    ? "has no such value. Check the reference, and the file or variable behind it."
                                    : "is not set up. Add it to " + KEY + " and set " + classKey(name) + "."));
                }
            }
        }
        return resolved;
    }

    private static Map<String, String> transform(Map<String, String> values, RawSettings raw, List<String> names) {
        var providers = new LinkedHashMap<String, ConfigProvider>();
        try {
            for (String name : names) {
                String className = raw.text(classKey(name))
                        .orElseThrow(() -> new SettingsException(
                                KEY + " has '" + name + "', but " + classKey(name) + " is not set. Name its class."));
                Map<String, String> parameters = raw.under(KEY + "." + name + ".param.");
                providers.put(name, Plugins.load(classKey(name), className, ConfigProvider.class, parameters));
            }
            return new ConfigTransformer(providers).transform(values).data();
        } catch (SettingsException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new SettingsException(
                    "A config provider failed: " + e.getMessage() + ". Check what it is to read.", e);
        } finally {
            providers.forEach((name, provider) -> Utils.closeQuietly(provider, name));
        }
    }

    private static String classKey(String name) {
        return KEY + "." + name + ".class";
    }
}
