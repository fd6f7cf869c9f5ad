package dev.quorate.controller.config;

import dev.quorate.image.record.ConfigRecord;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a request wants of one resource.
 *
 * @param stated new values, where null deletes
 */
record ConfigEdit(byte type, String name, Map<String, @Nullable String> stated, Others others) {
    /** What becomes of the keys that the request does not mention. */
    enum Others {
        KEPT,
        DELETED
    }

    /** The stated values that differ. A broker's are all written again, which is how one makes it reload a file. */
    Map<String, @Nullable String> explicitChanges(Map<String, String> before) {
        Map<String, @Nullable String> changes = new LinkedHashMap<>();
        for (var entry : stated.entrySet()) {
            if (type == ConfigRecord.BROKER || !Objects.equals(entry.getValue(), before.get(entry.getKey()))) {
                changes.put(entry.getKey(), entry.getValue());
            }
        }
        return changes;
    }

    Map<String, @Nullable String> withDeletions(Map<String, @Nullable String> explicit, Map<String, String> before) {
        if (others == Others.KEPT) {
            return explicit;
        }
        Map<String, @Nullable String> changes = new LinkedHashMap<>(explicit);
        for (String key : before.keySet()) {
            if (!stated.containsKey(key)) {
                changes.put(key, null);
            }
        }
        return changes;
    }

    @Override
    public String toString() {
        return name + " " + stated.keySet();
    }
}
