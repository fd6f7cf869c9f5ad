package dev.quorate.tools.admin.broker;

import dev.quorate.tools.cli.Text;
import java.util.ArrayList;
import java.util.List;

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

    /** Adds a sentence with, say, "2 partitions (a-0, a-1)" between the two texts, unless there are none. */
    void describe(String before, String after, List<String> sentences) {
        if (count > 0) {
            String named = String.join(", ", names) + (count > NAMED ? ", ..." : "");
            sentences.add(before + Text.count(count, "partition") + " (" + named + ")" + after);
        }
    }
}
