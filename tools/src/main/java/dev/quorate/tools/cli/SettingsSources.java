package dev.quorate.tools.cli;

import dev.quorate.node.foundation.settings.NodeSettings;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A node's settings as commands see them: the file, then {@code QUORATE_*} variables, then {@code --override}. */
public final class SettingsSources {
    private static final String PREFIX = "QUORATE_";

    /** These speak to the launcher. */
    private static final Set<String> NOT_SETTINGS = Set.of("QUORATE_HOME", "QUORATE_CLASS_ARCHIVE");

    private SettingsSources() {}

    /** Later sources win. Without a file, the others must give every setting. */
    public static NodeSettings load(@Nullable Path file, Map<String, String> overrides) {
        Map<String, String> values = fromEnvironment(System.getenv());
        values.putAll(overrides);
        return file == null ? NodeSettings.of(values) : NodeSettings.load(file, values);
    }

    public static boolean areAnyInEnvironment() {
        return !fromEnvironment(System.getenv()).isEmpty();
    }

    private static boolean isSetting(String variable) {
        return variable.startsWith(PREFIX) && !NOT_SETTINGS.contains(variable);
    }

    /** As in Kafka's container image: one underscore is a dot, two are an underscore, and three are a dash. */
    static Map<String, String> fromEnvironment(Map<String, String> environment) {
        Map<String, String> values = new TreeMap<>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            String name = variable.getKey();
            if (isSetting(name)) {
                String key =
                        name.substring(PREFIX.length()).toLowerCase(Locale.ROOT).replace('_', '.');
                values.put(key.replace("...", "-").replace("..", "_"), variable.getValue());
            }
        }
        return values;
    }
}
