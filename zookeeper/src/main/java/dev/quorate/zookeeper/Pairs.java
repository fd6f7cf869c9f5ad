package dev.quorate.zookeeper;

import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** Named values with commas between them, the form of a stored password and of a SCRAM credential. */
final class Pairs {
    private final Map<String, String> values = new HashMap<>();

    Pairs(String text, char separator) {
        for (String pair : text.split(",", -1)) {
            int at = pair.indexOf(separator);
            if (at > 0) {
                values.put(pair.substring(0, at).strip(), pair.substring(at + 1).strip());
            }
        }
    }

    String text(String name) {
        String value = values.get(name);
        if (value == null) {
            throw new UnreadableException("has no field '" + name + "'");
        }
        return value;
    }

    int integer(String name) {
        return Integer.parseInt(text(name));
    }

    byte[] bytes(String name) {
        return Base64.getDecoder().decode(text(name));
    }
}
