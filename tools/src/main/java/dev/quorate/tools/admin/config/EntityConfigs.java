package dev.quorate.tools.admin.config;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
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
    void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        write(json, "entity", entity);
        write(json, "configs", values);
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, String field, Map<String, @Nullable String> pairs)
            throws IOException {
        json.writeObjectFieldStart(field);
        for (var pair : pairs.entrySet()) {
            json.writeStringField(pair.getKey(), pair.getValue());
        }
        json.writeEndObject();
    }
}
