package dev.quorate.tools.admin.broker;

import dev.quorate.tools.cli.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Counts partitions, and keeps the names of the first few. */
final class PartitionCounter {
    private static final int NAMED = 10;

    private final List<String> names = new ArrayList<>();
    private int count;

    void add(String topic, int partition) {
        if (count++ < NAMED) {
            names.add(topic + "-" + partition);
        }
    }

    /** As in "2 partitions (a-0, a-1)", between the two texts. Empty if there are none. */
    Optional<String> between(String before, String after) {
        return count == 0
                ? Optional.empty()
                : Optional.of(before
                        + Text.count(count, "partition") + " ("
                        + String.join(", ", names)
                        + (count > NAMED ? ", ...)" : ")")
                        + after);
    }
}
