package dev.quorate.tools.shell;

import dev.quorate.tools.audit.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry, and the way to it. The root has no parent. */
record Place(@Nullable Place parent, String name, Entry entry) {
    static Place root(Entry entry) {
        return new Place(null, "", entry);
    }

    String path() {
        return parent == null ? "/" : parent.pathOf(name);
    }

    String pathOf(String child) {
        return parent == null ? "/" + child : path() + "/" + child;
    }

    List<String> names() {
        return entry.names().get();
    }

    /** For one of {@link #names}. */
    Place child(String child) {
        return new Place(this, child, Objects.requireNonNull(entry.child().apply(child)));
    }

    /** Every place below this one that the steps lead to. A step that names no child is tried as a {@link Glob}. */
    List<Place> resolve(String steps) {
        List<Place> places = List.of(this);
        for (String step : steps.split("/", -1)) {
            Glob glob = step.contains("*") || step.contains("?") ? new Glob(step) : null;
            List<Place> next = new ArrayList<>();
            places.forEach(place -> place.take(step, glob, next));
            places = next;
        }
        return places;
    }

    private void take(String step, @Nullable Glob glob, List<Place> reached) {
        if (step.isEmpty() || step.equals(".")) {
            reached.add(this);
        } else if (step.equals("..")) {
            reached.add(parent == null ? this : parent);
        } else {
            Entry exact = entry.child().apply(step);
            if (exact != null) {
                reached.add(new Place(this, step, exact));
            } else if (glob != null) {
                names().stream().filter(glob::matches).forEach(match -> reached.add(child(match)));
            }
        }
    }
}
