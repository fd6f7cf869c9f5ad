package dev.quorate.node.foundation.settings;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** The smallest settings that a controller starts with. */
public final class TestSettings {
    private TestSettings() {}

    /** Controller 1, with each {@code key=value} applied on top. */
    public static NodeSettings controller(String... overrides) {
        return NodeSettings.of(values(overrides));
    }

    static Map<String, String> values(String... overrides) {
        var values = new TreeMap<>(Map.of(
                "process.roles", "controller",
                "node.id", "1",
                "listeners", "CONTROLLER://127.0.0.1:9093",
                "controller.listener.names", "CONTROLLER",
                "controller.quorum.voters", "1@127.0.0.1:9093",
                "metadata.log.dir", "/data"));
        values.putAll(pairs(overrides));
        return values;
    }

    public static Map<String, String> pairs(String... pairs) {
        var values = new LinkedHashMap<String, String>();
        for (String pair : pairs) {
            values.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return values;
    }
}
