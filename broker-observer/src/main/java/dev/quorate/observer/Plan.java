package dev.quorate.observer;

import dev.quorate.node.settings.NodeSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/** What the application asked for, and the node's settings that this comes to. */
record Plan(
        String controllers,
        int nodeId,
        @Nullable String clusterId,
        @Nullable Path directory,
        Duration openTimeout,
        Map<String, String> given) {
    /** Put together at run time, because relocation rewrites every constant that looks like this package. */
    private static final String KAFKA_AS_USERS_WRITE_IT = String.join(".", "org", "apache", "kafka", "common", "");

    /** Where those classes are here: elsewhere, in the shaded jar. */
    private static final String KAFKA_AS_BUNDLED = Uuid.class.getPackageName() + ".";

    NodeSettings nodeSettings(Path dataDirectory) {
        var values = new HashMap<String, String>();
        given.forEach((key, value) -> values.put(key, namesClass(key) ? bundled(value) : value));
        String listener = values.getOrDefault("controller.listener.names", "CONTROLLER");
        values.put("controller.listener.names", listener);
        String protocol = Objects.requireNonNullElse(values.remove("security.protocol"), "PLAINTEXT");
        values.putIfAbsent("listener.security.protocol.map", listener + ":" + protocol);
        String mechanism = Objects.requireNonNullElse(values.remove("sasl.mechanism"), "GSSAPI");
        values.putIfAbsent("sasl.mechanism.controller.protocol", mechanism);
        String jaas = values.remove("sasl.jaas.config");
        if (jaas != null) {
            values.put(
                    ("listener.name." + listener + "." + mechanism + ".sasl.jaas.config").toLowerCase(Locale.ROOT),
                    jaas);
        }
        values.put("process.roles", "observer");
        values.put("node.id", Integer.toString(nodeId));
        values.put("controller.quorum.bootstrap.servers", controllers);
        values.put("metadata.log.dir", dataDirectory.toString());
        return NodeSettings.of(values);
    }

    private static boolean namesClass(String key) {
        return key.endsWith("sasl.jaas.config") || key.endsWith(".class");
    }

    private static String bundled(String value) {
        String text = value.strip();
        return text.startsWith(KAFKA_AS_USERS_WRITE_IT)
                ? KAFKA_AS_BUNDLED + text.substring(KAFKA_AS_USERS_WRITE_IT.length())
                : text;
    }

    /** The settings hold secrets. */
    @Override
    public String toString() {
        return "Plan[" + controllers + "]";
    }
}
