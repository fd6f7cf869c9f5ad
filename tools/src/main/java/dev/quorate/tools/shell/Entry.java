package dev.quorate.tools.shell;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One place in the tree. As in ZooKeeper, it may have both data and children. All is computed on demand.
 *
 * @param data a value that {@link Fields} can write, or null
 * @param names of the children, in the order of a listing
 */
record Entry(Supplier<@Nullable Object> data, Supplier<List<String>> names, Function<String, @Nullable Entry> child) {
    static final String DEFAULT = "<default>";

    static Entry leaf(Supplier<@Nullable Object> data) {
        return new Entry(data, List::of, name -> null);
    }

    static Entry folder(Supplier<List<String>> names, Function<String, @Nullable Entry> child) {
        return new Entry(() -> null, names, child);
    }

    static Entry folder(Map<String, Entry> children) {
        return folder(() -> children.keySet().stream().sorted().toList(), children::get);
    }

    /** Builds the children when they are first needed. */
    static Entry lazyFolder(Consumer<Map<String, Entry>> fill) {
        Map<String, Entry> children = new LinkedHashMap<>();
        Supplier<Map<String, Entry>> filled = () -> {
            if (children.isEmpty()) {
                fill.accept(children);
            }
            return children;
        };
        return folder(
                () -> List.copyOf(filled.get().keySet()), name -> filled.get().get(name));
    }

    Entry withData(Supplier<@Nullable Object> value) {
        return new Entry(value, names, child);
    }

    /** Percent-encodes a user's name as Kafka did in ZooKeeper, which makes it one harmless step of a path. */
    static String encode(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            return DEFAULT;
        }
        return name.equals(".") || name.equals("..")
                ? name.replace(".", "%2E")
                : URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
