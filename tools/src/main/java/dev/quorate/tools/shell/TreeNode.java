package dev.quorate.tools.shell;

import dev.quorate.tools.describe.Describe;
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
 * One node of the tree. As in ZooKeeper, it may have both data and children. All is computed on demand.
 *
 * @param data a value that {@link Fields} can write, or null
 * @param names of the children, in the order of a listing
 */
record TreeNode(
        Supplier<@Nullable Object> data, Supplier<List<String>> names, Function<String, @Nullable TreeNode> child) {

    static TreeNode leaf(Supplier<@Nullable Object> data) {
        return new TreeNode(data, List::of, name -> null);
    }

    static TreeNode folder(Supplier<List<String>> names, Function<String, @Nullable TreeNode> child) {
        return new TreeNode(() -> null, names, child);
    }

    static TreeNode folder(Map<String, TreeNode> children) {
        return folder(() -> children.keySet().stream().sorted().toList(), children::get);
    }

    /** Builds the children when they are first needed. */
    static TreeNode lazyFolder(Consumer<Map<String, TreeNode>> fill) {
        Map<String, TreeNode> children = new LinkedHashMap<>();
        Supplier<Map<String, TreeNode>> filled = () -> {
            if (children.isEmpty()) {
                fill.accept(children);
            }
            return children;
        };
        return folder(
                () -> List.copyOf(filled.get().keySet()), name -> filled.get().get(name));
    }

    TreeNode withData(Supplier<@Nullable Object> value) {
        return new TreeNode(value, names, child);
    }

    /** Percent-encodes a user's name as Kafka did in ZooKeeper, which makes it one harmless step of a path. */
    static String encode(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            return Describe.DEFAULT;
        }
        return name.equals(".") || name.equals("..")
                ? name.replace(".", "%2E")
                : URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
