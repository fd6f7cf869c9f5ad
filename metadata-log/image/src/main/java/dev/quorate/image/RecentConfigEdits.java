package dev.quorate.image;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets resources that get the same configs share one map. Topics mostly come in families with equal configs, and a map
 * of its own would be a quarter of a small topic's memory.
 */
final class RecentConfigEdits {
    private static final int SLOTS = 128;

    private record Edit(
            NameMap<String> before, String key, @Nullable String value, NameMap<String> after) {
        boolean repeats(NameMap<String> otherBefore, String otherKey, @Nullable String otherValue) {
            return key.equals(otherKey) && Objects.equals(value, otherValue) && before.equals(otherBefore);
        }
    }

    /** One slot until the second edit, since most replays are of a single record. */
    private @Nullable Edit[] edits = new Edit[1];

    /** Sets the key's value, or removes it if the value is null. */
    NameMap<String> apply(NameMap<String> before, String key, @Nullable String value) {
        if (edits.length == 1 && edits[0] != null) {
            Edit first = edits[0];
            edits = new Edit[SLOTS];
            Arrays.fill(edits, first);
        }
        int slot = (31 * key.hashCode() + Objects.hashCode(value)) & (edits.length - 1);
        Edit edit = edits[slot];
        if (edit == null || !edit.repeats(before, key, value)) {
            edit = new Edit(before, key, value, before.with(key, value));
            edits[slot] = edit;
        }
        return edit.after;
    }
}
