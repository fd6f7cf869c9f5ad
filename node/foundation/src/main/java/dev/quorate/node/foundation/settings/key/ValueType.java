package dev.quorate.node.foundation.settings.key;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kinds of value that a config key can hold. */
public enum ValueType {
    BOOLEAN(1, "true or false"),
    STRING(2, "text"),
    INT(3, "a 32-bit whole number"),
    SHORT(4, "a 16-bit whole number"),
    LONG(5, "a whole number"),
    DOUBLE(6, "a number"),
    LIST(7, "a list with commas between its items, none of them empty"),
    CLASS(8, "a class name"),
    PASSWORD(9, "text");

    private final byte wireId;
    private final String description;

    ValueType(int wireId, String description) {
        this.wireId = (byte) wireId;
        this.description = description;
    }

    public byte wireId() {
        return wireId;
    }

    String description() {
        return description;
    }

    /** The one way that Kafka prints this value, or null if it is not of this type. */
    public @Nullable String canonical(String value) {
        String text = value.trim();
        try {
            return switch (this) {
                case BOOLEAN ->
                    text.equalsIgnoreCase("true") ? "true" : text.equalsIgnoreCase("false") ? "false" : null;
                case INT -> Integer.toString(Integer.parseInt(text));
                case SHORT -> Short.toString(Short.parseShort(text));
                case LONG -> Long.toString(Long.parseLong(text));
                case DOUBLE -> Double.toString(Double.parseDouble(text));
                case LIST -> String.join(",", items(text));
                case STRING, CLASS, PASSWORD -> text;
            };
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** A list value's items, trimmed, with empty and repeated ones kept. */
    public static List<String> items(String value) {
        var items = new ArrayList<String>();
        if (!value.trim().isEmpty()) {
            for (String item : value.split(",", -1)) {
                items.add(item.trim());
            }
        }
        return items;
    }
}
