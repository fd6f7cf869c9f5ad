package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.record.PartitionChangeRecord;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeapBytesTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void theRunningEstimateIsThatOfTheSameMetadataLoadedAfresh(long seed) {
        MetadataImage image = Images.after(new RandomHistory(new Random(seed)), 3000);
        MetadataImage loaded = MetadataImage.EMPTY.apply(Images.records(image));

        assertThat(withoutDirectories(image)).isPositive().isEqualTo(withoutDirectories(loaded));
    }

    @Test
    void anOlderImageCostsWhatHasBeenReplacedSince() {
        MetadataImage older = Images.withTopics(10, 6400);
        UUID id = older.topics().byName("topic-0").id();

        MetadataImage changed =
                older.apply(PartitionChangeRecord.of(id, 70).leader(1).build());

        assertThat(older.bytesNotIn(older)).isZero();
        assertThat(older.bytesNotIn(changed)).isBetween(2300L, 2700L);
        assertThat(older.bytesNotIn(MetadataImage.EMPTY)).isEqualTo(withoutDirectories(older));
    }

    /** An image keeps the ids of directories that no partition names any more. */
    private static long withoutDirectories(MetadataImage image) {
        return image.heapBytes() - image.topics().directories.heapBytes();
    }
}
