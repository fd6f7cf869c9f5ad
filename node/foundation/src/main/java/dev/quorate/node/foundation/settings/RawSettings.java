package dev.quorate.node.foundation.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every setting as text, with config providers resolved, and typed look-ups whose errors name the key. */
public final class RawSettings {
    static final String LISTENER_PREFIX = "listener.name.";

    private final Map<String, String> values;

    public RawSettings(Map<String, String> values) {
        var trimmed = new TreeMap<String, String>();
        for (var entry : values.entrySet()) {
            trimmed.put(entry.getKey().strip(), entry.getValue().strip());
        }
        this.values = Collections.unmodifiableMap(trimmed);
    }

    /** Holds secrets: pass it to plug-ins, never to a log. */
    public Map<String, String> asMap() {
        return values;
    }

    /**
     * All settings, overlaid by those under {@code listener.name.<listener>.} with that prefix removed. A key for one
     * SASL mechanism keeps the mechanism in front, as in {@code plain.sasl.jaas.config}.
     */
    public Map<String, String> forListener(String listener) {

        var merged = new TreeMap<>(values);
        merged.putAll(under(prefixOf(listener)));
        return merged;
    }

    /** What stands in front of a key that is for this listener alone. */
    public static String prefixOf(String listener) {
        return LISTENER_PREFIX + listener.toLowerCase(Locale.ROOT) + ".";
    }

    /** The settings that start with {@code prefix}, without it. */
    public Map<String, String> under(String prefix) {
        var found = new TreeMap<String, String>();
        for (var entry : values.entrySet()) {
            if (entry.getKey().startsWith(prefix)) {
                found.put(entry.getKey().substring(prefix.length()), entry.getValue());
            }
        }
        return found;
    }

    /** Empty if the key is absent or blank. */
    public Optional<String> text(String key) {
        String value = values.get(key);
        return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
    }

    public List<String> list(String key) {
        return split(values.getOrDefault(key, ""), ",");
    }

    public boolean flag(String key, boolean byDefault) {
        Optional<String> text = text(key);
        if (text.isEmpty()) {
            return byDefault;
        }
        return switch (text.get().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, "Use true or false.");
        };
    }

    public int intValue(String key, int byDefault, int least) {
        return optionalInt(key, least).orElse(byDefault);
    }

    public OptionalInt optionalInt(String key, int least) {
        OptionalLong number = number(key, least, Integer.MAX_VALUE);
        return number.isPresent() ? OptionalInt.of((int) number.getAsLong()) : OptionalInt.empty();
    }

    public long longValue(String key, long byDefault, long least) {
        return number(key, least, Long.MAX_VALUE).orElse(byDefault);
    }

    OptionalLong number(String key, long least, long most) {
        Optional<String> text = text(key);
        if (text.isEmpty()) {
            return OptionalLong.empty();
        }
        OptionalLong number = parse(text.get(), least, most);
        if (number.isEmpty()) {
            throw invalid(key, "Use a whole number from " + least + " to " + most + ".");
        }
        return number;
    }

    /** An error that quotes the value, so not for secrets. */
    public SettingsException invalid(String key, String remedy) {
        return new SettingsException(key + " cannot be '" + values.get(key) + "'. " + remedy);
    }

    static OptionalLong parse(String text, long least, long most) {
        try {
            long number = Long.parseLong(text.strip());
            return number < least || number > most ? OptionalLong.empty() : OptionalLong.of(number);
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    static List<String> split(String text, String separator) {
        var items = new ArrayList<String>();
        for (String item : text.split(separator, -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return List.copyOf(items);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RawSettings that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
