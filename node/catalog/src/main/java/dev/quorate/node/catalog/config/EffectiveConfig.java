package dev.quorate.node.catalog.config;

import dev.quorate.node.foundation.settings.key.ConfigKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The value that one key has for one resource.
 *
 * @param candidates each place that gives the key a value, the winner first
 */
public record EffectiveConfig(ConfigKey key, @Nullable String value, List<Candidate> candidates) {
    /** A value as it was written, under the name that it was written for. */
    public record Candidate(String name, String value, ConfigSource source) {
        @Override
        public String toString() {
            return name + " from " + source;
        }
    }

    public ConfigSource source() {
        return candidates.isEmpty() ? ConfigSource.BUILT_IN : candidates.get(0).source();
    }

    /** For groups alone, Kafka lists the default of a key that inherits from no broker key among its synonyms. */
    EffectiveConfig withOwnDefaultAsCandidate() {
        return value == null || !key.inheritsFrom().isEmpty()
                ? this
                : new EffectiveConfig(key, value, List.of(new Candidate(key.name(), value, ConfigSource.BUILT_IN)));
    }

    EffectiveConfig overriddenBy(String override, ConfigSource source) {
        String shown = Objects.requireNonNullElse(key.type().canonical(override), override);
        var all = new ArrayList<Candidate>(candidates.size() + 1);
        all.add(new Candidate(key.name(), shown, source));
        all.addAll(candidates);
        return new EffectiveConfig(key, shown, all);
    }

    @Override
    public String toString() {
        return key + " from " + source();
    }
}
