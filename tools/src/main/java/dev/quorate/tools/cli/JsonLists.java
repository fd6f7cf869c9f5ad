package dev.quorate.tools.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;

/** Writes a list as one field of a report. */
public final class JsonLists {
    private JsonLists() {}

    public static void writeTexts(JsonGenerator json, String name, Collection<?> items) throws IOException {
        json.writeArrayFieldStart(name);
        for (Object item : items) {
            json.writeString(item.toString());
        }
        json.writeEndArray();
    }

    public static void writeNumbers(JsonGenerator json, String name, Collection<Integer> numbers) throws IOException {
        json.writeArrayFieldStart(name);
        for (int number : numbers) {
            json.writeNumber(number);
        }
        json.writeEndArray();
    }
}
