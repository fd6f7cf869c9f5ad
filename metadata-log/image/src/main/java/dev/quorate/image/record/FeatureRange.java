package dev.quorate.image.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The levels of one feature that a node supports. */
public record FeatureRange(String name, short min, short max) {
    public boolean contains(int level) {
        return min <= level && level <= max;
    }

    static @Nullable FeatureRange find(List<FeatureRange> all, String name) {
        for (FeatureRange each : all) {
            if (each.name.equals(name)) {
                return each;
            }
        }
        return null;
    }
}
