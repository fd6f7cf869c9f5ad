package dev.quorate.tools.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The named values of one item, in order, fit to be shown. */
public final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    /** Stands for a secret, so that a change of it can be noticed though it is never shown. */
    public record Hidden(Object secret) {
        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    /** Takes text, a number, a flag, more fields, or a list of any of these. */
    public Fields with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    public Fields withAll(Fields others) {
        values.putAll(others.values);
        return this;
    }

    public Set<String> names() {
        return values.keySet();
    }

    @Nullable
    public Object get(String name) {
        return values.get(name);
    }

    /** Those whose value is another, or absent, in the others. */
    public Fields unlike(Fields others) {
        var unlike = new Fields();
        values.forEach((name, value) -> {
            if (!Objects.equals(value, others.get(name))) {
                unlike.with(name, value);
            }
        });
        return unlike;
    }

    public void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        for (Map.Entry<String, @Nullable Object> field : values.entrySet()) {
            json.writeFieldName(field.getKey());
            write(field.getValue(), json);
        }
        json.writeEndObject();
    }

    /** Takes any value that {@link #with} does. */
    public static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof Fields fields) {
            fields.writeTo(json);
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object element : list) {
                write(element, json);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value instanceof Hidden ? value.toString() : value);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Fields that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
