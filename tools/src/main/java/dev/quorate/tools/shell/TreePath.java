package dev.quorate.tools.shell;

import dev.quorate.tools.cli.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node of the tree, and the way to it. The root has no parent. */
record TreePath(@Nullable TreePath parent, String name, TreeNode node) {
    static TreePath root(TreeNode node) {
        return new TreePath(null, "", node);
    }

    String path() {
        return parent == null ? "/" : parent.pathOf(name);
    }

    String pathOf(String child) {
        return parent == null ? "/" + child : path() + "/" + child;
    }

    List<String> names() {
        return node.names().get();
    }

    /** For one of {@link #names}. */
    TreePath child(String child) {
        return new TreePath(this, child, Objects.requireNonNull(node.child().apply(child)));
    }

    /** Every place below this one that the steps lead to. A step that names no child is tried as a {@link Glob}. */
    List<TreePath> resolve(String steps) {
        List<TreePath> places = List.of(this);
        for (String step : steps.split("/", -1)) {
            Glob glob = step.contains("*") || step.contains("?") ? new Glob(step) : null;
            List<TreePath> next = new ArrayList<>();
            places.forEach(place -> place.take(step, glob, next));
            places = next;
        }
        return places;
    }

    private void take(String step, @Nullable Glob glob, List<TreePath> reached) {
        if (step.isEmpty() || step.equals(".")) {
            reached.add(this);
        } else if (step.equals("..")) {
            reached.add(parent == null ? this : parent);
        } else {
            TreeNode exact = node.child().apply(step);
            if (exact != null) {
                reached.add(new TreePath(this, step, exact));
            } else if (glob != null) {
                names().stream().filter(glob::matches).forEach(match -> reached.add(child(match)));
            }
        }
    }
}
