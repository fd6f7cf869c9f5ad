package dev.quorate.tools.admin.config;

import dev.quorate.tools.cli.Fields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is set on one entity, ready to print either way.
 *
 * @param entity names by entity type, where null is the default
 * @param values null for a secret
 */
record EntityConfigs(Map<String, @Nullable String> entity, Map<String, @Nullable String> values, List<String> lines) {
    Fields toFields() {
        return new Fields().with("entity", entity).with("configs", values);
    }
}
