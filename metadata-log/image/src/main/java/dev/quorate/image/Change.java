package dev.quorate.image;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One item before and after. It was created if {@code before} is null, and deleted if {@code after} is. */
public record Change<V>(@Nullable V before, @Nullable V after) {
    /** The item as it is now or, if it was deleted, as it last was. */
    public V latest() {
        return Objects.requireNonNull(after != null ? after : before);
    }

    static <V> void report(@Nullable V before, @Nullable V after, Consumer<Change<V>> sink) {
        if (!Objects.equals(before, after)) {
            sink.accept(new Change<>(before, after));
        }
    }
}
