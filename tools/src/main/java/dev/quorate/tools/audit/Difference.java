package dev.quorate.tools.audit;

import dev.quorate.tools.cli.Fields;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * How one item changed. It was created if {@code before} is null, and deleted if {@code after} is. Otherwise both
 * hold only the fields that differ.
 */
record Difference(
        ChangeKind kind,
        String name,
        @Nullable Fields before,
        @Nullable Fields after) {
    /** Too long for a line, and seldom what anyone is looking for when a node comes or goes. */
    private static final Set<String> DETAILS = Set.of("features", "listener_security_protocol_map", "directories");

    String action() {
        if (kind == ChangeKind.QUORUM) {
            return "set";
        }
        if (before == null) {
            return "created";
        }
        return after == null ? "deleted" : "changed";
    }

    /** As in "changed topic-config orders: retention.ms 1000 -> 2000". */
    String toText() {
        var text = new StringJoiner(", ", action() + " " + kind + " " + name + ": ", "");
        if (before != null && after != null) {
            Set<String> fields = new LinkedHashSet<>(before.names());
            fields.addAll(after.names());
            for (String field : fields) {
                text.add(field + " " + show(before.get(field)) + " -> " + show(after.get(field)));
            }
        } else {
            Fields all = Objects.requireNonNull(before == null ? after : before);
            for (String field : all.names()) {
                Object value = all.get(field);
                if (value != null && !value.equals(List.of()) && !DETAILS.contains(field)) {
                    text.add(field + "=" + show(value));
                }
            }
        }
        return text.toString();
    }

    private static String show(@Nullable Object value) {
        if (value == null) {
            return "(none)";
        }
        return value.equals("") ? "\"\"" : value.toString();
    }

    Fields toFields() {
        return new Fields()
                .with("action", action())
                .with("kind", kind)
                .with("name", name)
                .with("before", before)
                .with("after", after);
    }
}
