package dev.quorate.node.foundation.settings.key;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One config key. */
public final class ConfigKey {
    /** Where a broker key can be changed while the cluster runs. Keys of other resources are {@code RESOURCE}. */
    public enum Scope {
        READ_ONLY,
        PER_BROKER,
        CLUSTER_WIDE,
        RESOURCE
    }

    private final String name;
    private final ValueType type;
    private final @Nullable String defaultValue;
    private final Allowed allowed;
    private final Scope scope;
    private final boolean internal;
    private final List<String> inheritsFrom;

    ConfigKey(String row, Scope unlessFlagged) {
        List<String> columns = List.of(row.split(" ", -1));
        List<String> flags = columns.subList(4, columns.size());
        String last = columns.get(columns.size() - 1);
        name = columns.get(0);
        type = ValueType.valueOf(columns.get(1).toUpperCase(Locale.ROOT));
        defaultValue = switch (columns.get(2)) {
            case "-" -> null;
            case "\"\"" -> "";
            default -> columns.get(2);
        };
        allowed = Allowed.parse(columns.get(3));
        scope = flags.contains("per-broker")
                ? Scope.PER_BROKER
                : flags.contains("cluster-wide") ? Scope.CLUSTER_WIDE : unlessFlagged;
        internal = flags.contains("internal");
        inheritsFrom = last.startsWith("from=") ? List.of(last.substring(5).split(",", -1)) : List.of();
    }

    public String name() {
        return name;
    }

    public ValueType type() {
        return type;
    }

    public @Nullable String defaultValue() {
        return defaultValue;
    }

    public Scope scope() {
        return scope;
    }

    /** Internal keys are listed only where they are set. */
    public boolean isInternal() {
        return internal;
    }

    public boolean isSensitive() {
        return type == ValueType.PASSWORD;
    }

    /** The broker keys that supply a value where the resource has none, the strongest first. */
    public List<String> inheritsFrom() {
        return inheritsFrom;
    }

    public boolean accepts(String value) {
        String canonical = type.canonical(value);
        return canonical != null && allowed.accepts(type, canonical);
    }

    /** What it accepts, to complete the sentence "Use ...". */
    public String accepted() {
        return allowed.describe(type);
    }

    @Override
    public String toString() {
        return name;
    }
}
