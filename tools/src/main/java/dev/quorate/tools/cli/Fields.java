package dev.quorate.tools.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Named values in order: one JSON object of a report, or one item of metadata. {@link Terminal#printJson} prints it. */
public final class Fields {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    /** Stands for a secret, so that a change of it can be noticed though it is never shown. */
    public record Hidden(Object secret) {
        @Override
        public String toString() {
            return "(hidden)";
        }
    }

    /** An array that is written while it is produced, so that a long one is never all in memory. */
    @FunctionalInterface
    public interface Streamed {
        void forEach(Consumer<Object> element);
    }

    /**
     * Takes a number, a flag, more fields, a map, a collection or a {@link Streamed}. Any other value is written as
     * its text.
     */
    public Fields with(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    /** Adds an array with one object for each item. */
    public <T> Fields withEach(String name, Collection<T> items, Function<T, Fields> toFields) {
        List<Fields> array = new ArrayList<>(items.size());
        for (T item : items) {
            array.add(toFields.apply(item));
        }
        return with(name, array);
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

    static void write(@Nullable Object value, JsonGenerator json) {
        try {
            if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
                json.writeObject(value);
            } else if (value instanceof Fields fields) {
                write(fields.values, json);
            } else if (value instanceof Map<?, ?> map) {
                json.writeStartObject();
                for (Map.Entry<?, ?> field : map.entrySet()) {
                    json.writeFieldName(field.getKey().toString());
                    write(field.getValue(), json);
                }
                json.writeEndObject();
            } else if (value instanceof Collection<?> elements) {
                json.writeStartArray();
                for (Object element : elements) {
                    write(element, json);
                }
                json.writeEndArray();
            } else if (value instanceof Streamed elements) {
                json.writeStartArray();
                elements.forEach(element -> write(element, json));
                json.writeEndArray();
            } else {
                json.writeString(value.toString());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
