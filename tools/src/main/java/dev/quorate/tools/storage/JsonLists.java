package dev.quorate.tools.storage;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;

/** Writes lists of text into reports. */
final class JsonLists {
    private JsonLists() {}

    static void write(JsonGenerator out, String name, List<?> items) throws IOException {
        out.writeArrayFieldStart(name);
        for (Object item : items) {
            out.writeString(item.toString());
        }
        out.writeEndArray();
    }
}
