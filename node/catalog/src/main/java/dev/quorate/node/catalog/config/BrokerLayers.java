package dev.quorate.node.catalog.config;

import dev.quorate.node.catalog.config.EffectiveConfig.Candidate;
import dev.quorate.node.foundation.settings.key.ConfigKey;
import dev.quorate.node.foundation.settings.key.ConfigKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A node's broker configs, strongest first: set for this node, set for the cluster, in its file, built in. */
record BrokerLayers(Map<String, String> thisNode, Map<String, String> cluster, Map<String, String> file) {
    /** What a resource has for {@code key} unless it overrides it. */
    EffectiveConfig inherited(ConfigKey key) {
        return key.inheritsFrom().isEmpty()
                ? new EffectiveConfig(key, key.defaultValue(), List.of())
                : resolve(key, key.inheritsFrom());
    }

    EffectiveConfig broker(String name) {
        return resolve(ConfigKeys.broker().get(name), List.of(name));
    }

    /** Resolves {@code key} from the first of {@code names} in the strongest layer that has any of them. */
    EffectiveConfig resolve(ConfigKey key, List<String> names) {
        var found = new ArrayList<Candidate>();
        collect(key, names, thisNode, ConfigSource.THIS_NODE, found);
        collect(key, names, cluster, ConfigSource.CLUSTER_DEFAULT, found);
        collect(key, names, file, ConfigSource.SETTINGS_FILE, found);
        String value = found.isEmpty() ? key.defaultValue() : inUnitOf(key, found.get(0));
        for (String name : found.isEmpty() ? names.subList(0, 1) : names) {
            ConfigKey known = ConfigKeys.broker().findBehindPrefix(name);
            if (known != null && known.defaultValue() != null) {
                var builtIn = new Candidate(known.name(), known.defaultValue(), ConfigSource.BUILT_IN);
                value = Objects.requireNonNullElse(value, builtIn.value());
                // A key behind a listener's prefix has the default of the plain key.
                if (!found.contains(builtIn)) {
                    found.add(builtIn);
                }
            }
        }
        return new EffectiveConfig(key, value, List.copyOf(found));
    }

    /** Controllers store broker configs unchecked, so one that is not of its type is passed over, as brokers do. */
    private static void collect(
            ConfigKey key, List<String> names, Map<String, String> layer, ConfigSource source, List<Candidate> found) {
        for (String name : names) {
            String value = layer.get(name);
            if (value != null && key.type().canonical(value) != null) {
                found.add(new Candidate(name, value, source));
            }
        }
    }

    private static @Nullable String inUnitOf(ConfigKey key, Candidate winner) {
        String name = winner.name();
        if (!key.name().endsWith(".ms") || !(name.endsWith(".hours") || name.endsWith(".minutes"))) {
            return key.type().canonical(winner.value());
        }
        long amount = Long.parseLong(winner.value().trim());
        TimeUnit unit = name.endsWith(".hours") ? TimeUnit.HOURS : TimeUnit.MINUTES;
        return Long.toString(amount < 0 ? -1 : unit.toMillis(amount));
    }

    @Override
    public String toString() {
        return "broker configs";
    }
}
