package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Measures the heap, so it assumes the compressed pointers of a heap under 32 GB. */
class FootprintTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @ParameterizedTest
    @CsvSource({"3000, 100, 42", "100000, 1, 245", "1, 300000, 40"})
    void aPartitionTakesFewBytes(int topics, int partitionsEach, double limit, TestReporter reporter) {
        long before = liveBytes();
        MetadataImage image = Images.withTopics(topics, partitionsEach);
        double bytes = (double) (liveBytes() - before) / (topics * partitionsEach);
        assertThat(image.topics().partitionCount()).isEqualTo(topics * partitionsEach);

        reporter.publishEntry("bytes a partition", String.valueOf(bytes));
        assertThat(bytes).isBetween(30.0, limit);
    }

    @ParameterizedTest
    @CsvSource({"30000, 1", "1, 100000"})
    void oneChangeAllocatesLittleOnALargeImage(int topics, int partitionsEach) {
        MetadataImage image = Images.withTopics(topics, partitionsEach);
        List<MetadataRecord> records = List.of(
                PartitionChangeRecord.of(image.topics().byName("topic-0").id(), partitionsEach - 1)
                        .leader(1)
                        .build(),
                new ConfigRecord(ConfigRecord.TOPIC, "topic-0", "retention.ms", "1"));
        // The first run loads classes.
        ImageChanges.between(image, image.apply(records)).topics();

        long before = THREADS.getCurrentThreadAllocatedBytes();
        List<Change<Topic>> changed =
                ImageChanges.between(image, image.apply(records)).topics();
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;

        assertThat(changed).hasSize(1);
        assertThat(allocated).isLessThan(8_000);
    }

    /** The least of several: a full collection may leave some garbage in place to save moving what follows it. */
    private static long liveBytes() {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 4; i++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryPoolMXBeans().stream()
                            .filter(pool -> pool.getCollectionUsage() != null)
                            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                            .sum());
        }
        return least;
    }
}
