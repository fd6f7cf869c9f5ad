package dev.quorate.node.replica.raft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.node.role.Committed;
import dev.quorate.node.role.HeapRule;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotSourceTest {
    private static final int RESOURCES = 20_000;

    /** About 14 MiB, which a heap of 56 MiB admits, with no room for a second. */
    private final MetadataImage image = MetadataImage.EMPTY.apply(configs("a", RESOURCES));

    private final HeapRule heap = new HeapRule(56 * HeapRule.MIB);

    @Test
    void goesOnWhileLittleHasBeenReplaced() {
        assertThat(drain(image.apply(configs("b", 1000)), 1, false)).isEqualTo(RESOURCES);
    }

    @Test
    void givesUpOnceTheHeapWouldHoldTwoImagesUnlessItInsists() {
        MetadataImage replaced = image.apply(configs("b", RESOURCES));

        assertThatThrownBy(() -> drain(replaced, 1, false)).isInstanceOf(CancellationException.class);
        assertThat(drain(replaced, 1, true)).isEqualTo(RESOURCES);
    }

    @Test
    void givesUpForTheLeadersSnapshot() {
        assertThatThrownBy(() -> drain(MetadataImage.EMPTY, 0, true)).isInstanceOf(CancellationException.class);
    }

    private int drain(MetadataImage latest, long offset, boolean insists) {
        int[] records = {0};
        new SnapshotSource(image, () -> new Committed(latest, offset, 1, 0, 0), heap, insists)
                .drainTo(record -> records[0]++);
        return records[0];
    }

    private static List<ConfigRecord> configs(String letter, int count) {
        String value = letter.repeat(600);
        return IntStream.range(0, count)
                .mapToObj(i -> new ConfigRecord(ConfigRecord.TOPIC, "t" + i, "key", value))
                .toList();
    }
}
