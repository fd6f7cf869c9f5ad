package dev.quorate.observer;

import dev.quorate.broker.BundledClasses;
import dev.quorate.node.foundation.settings.NodeSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the application asked for, and the node's settings that this comes to. */
record ObserverOptions(
        String controllers,
        int nodeId,
        @Nullable String clusterId,
        @Nullable Path directory,
        Duration openTimeout,
        Map<String, String> given) {
    NodeSettings nodeSettings(Path dataDirectory) {
        Map<String, String> values = BundledClasses.adapt(given);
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

    /** The settings hold secrets. */
    @Override
    public String toString() {
        return "Plan[" + controllers + "]";
    }
}
