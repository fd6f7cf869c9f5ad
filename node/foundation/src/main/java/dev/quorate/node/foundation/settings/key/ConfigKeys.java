package dev.quorate.node.foundation.settings.key;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one kind of resource, read on first use from a table beside this class. Its columns are:
 *
 * <ol>
 *   <li>the name, then the type;
 *   <li>the default, where {@code -} is none;
 *   <li>what is allowed: {@code *}, a range such as {@code 1..}, choices such as {@code a|b}, or a format named with
 *       {@code @}. Read-only keys have {@code *}, since no request can set them;
 *   <li>flags: {@code per-broker}, {@code cluster-wide}, {@code internal}, and last {@code from=} with broker keys.
 * </ol>
 */
public final class ConfigKeys {
    private static final String LISTENER_PREFIX = "listener.name.";
    private static final Map<String, ConfigKeys> LOADED = new ConcurrentHashMap<>();

    private final Map<String, ConfigKey> byName = new LinkedHashMap<>();

    private ConfigKeys(String table) {
        var scope = table.equals("broker.keys") ? ConfigKey.Scope.READ_ONLY : ConfigKey.Scope.RESOURCE;
        try (InputStream input = Objects.requireNonNull(ConfigKeys.class.getResourceAsStream(table), table)) {
            for (String row : new String(input.readAllBytes(), StandardCharsets.UTF_8).split("\n", -1)) {
                if (!row.isBlank() && !row.startsWith("#")) {
                    var key = new ConfigKey(row.strip(), scope);
                    byName.put(key.name(), key);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ConfigKeys topic() {
        return table("topic.keys");
    }

    public static ConfigKeys broker() {
        return table("broker.keys");
    }

    public static ConfigKeys group() {
        return table("group.keys");
    }

    public static ConfigKeys clientMetrics() {
        return table("client-metrics.keys");
    }

    private static ConfigKeys table(String name) {
        ConfigKeys keys = LOADED.get(name);
        if (keys == null) {
            keys = new ConfigKeys(name);
            LOADED.put(name, keys);
        }
        return keys;
    }

    public @Nullable ConfigKey find(String name) {
        return byName.get(name);
    }

    /** For a name that the code spells out. */
    public ConfigKey get(String name) {
        return Objects.requireNonNull(byName.get(name), name);
    }

    /** As {@link #find}, and also behind a listener's prefix, with or without a SASL mechanism. */
    public @Nullable ConfigKey findBehindPrefix(String name) {
        return byName.get(withoutListenerPrefix(name));
    }

    /** Turns {@code listener.name.x.ssl.protocol} into {@code ssl.protocol}, and drops a SASL mechanism too. */
    public static String withoutListenerPrefix(String name) {
        if (!name.startsWith(LISTENER_PREFIX)) {
            return name;
        }
        String rest = name.substring(name.indexOf('.', LISTENER_PREFIX.length()) + 1);
        String behindMechanism = rest.substring(rest.indexOf('.') + 1);
        return behindMechanism.startsWith("sasl.") || behindMechanism.startsWith("connections.max.reauth")
                ? behindMechanism
                : rest;
    }

    /** In order of name. */
    public Collection<ConfigKey> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }
}
