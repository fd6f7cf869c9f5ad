package dev.quorate.image;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ClientQuotaRecord;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.DelegationTokenRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.QuotaEntity;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.image.record.UserScramCredentialRecord;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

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

    /** The records that make the item with this number, of each kind that a cluster can grow by. */
    private enum Item {
        SMALL_TOPIC(20_000, (replay, i) -> Images.addTopic(replay, "orders.eu." + i, id(i), 1)),
        WIDE_TOPIC(150, (replay, i) -> Images.addTopic(replay, "topic-" + i, id(i), 1000)),
        LEADERLESS_TOPIC(
                1000,
                (replay, i) -> changeAll(
                        replay,
                        i,
                        100,
                        change -> change.leader(-1)
                                .isr(new int[0])
                                .eligibleLeaderReplicas(new int[] {1})
                                .lastKnownElr(new int[] {1}))),
        MOVING_TOPIC(150, (replay, i) -> changeAll(replay, i, 100, change -> change.addingReplicas(new int[] {2}))),
        TOPIC_WITH_CONFIGS(10_000, (replay, i) -> {
            Images.addTopic(replay, "topic-" + i, id(i), 1);
            replay.apply(new ConfigRecord(ConfigRecord.TOPIC, "topic-" + i, "retention.ms", "1" + i));
            replay.apply(new ConfigRecord(ConfigRecord.TOPIC, "topic-" + i, "segment.ms", "2" + i));
        }),
        LARGE_CONFIG(
                100,
                (replay, i) -> replay.apply(new ConfigRecord(
                        ConfigRecord.BROKER, "" + i, "key" + i, (i % 2 == 0 ? "x" : "я").repeat(28_000) + i))),
        QUOTA(
                10_000,
                (replay, i) -> replay.apply(new ClientQuotaRecord(
                        QuotaEntity.of(fresh("user"), "user-" + i), "producer_byte_rate", i, false))),
        ACL(
                8000,
                (replay, i) -> replay.apply(new AccessControlEntryRecord(
                        id(i),
                        new Acl((byte) 2, "topic-" + id(i), Acl.LITERAL, "User:" + i, fresh("*"), (byte) 3, (byte)
                                3)))),
        CREDENTIAL(
                15_000,
                (replay, i) -> replay.apply(new UserScramCredentialRecord(
                        "user-" + i, (byte) 2, new byte[26], new byte[64], new byte[64], 4096))),
        TOKEN(
                12_000,
                (replay, i) -> replay.apply(new DelegationTokenRecord(
                        "token-" + i, "User:" + i, "User:" + i, List.of("User:r" + i), 1, 2, 3)));

        private final int count;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
        private final ObjIntConsumer<Replay> adder;

        Item(int count, ObjIntConsumer<Replay> adder) {
            this.count = count;
            this.adder = adder;
        }
    }

    @ParameterizedTest
    @EnumSource
    void theEstimateIsCloseToTheHeapInUse(Item item) {
        long before = liveBytes();
        Replay replay = new Replay(MetadataImage.EMPTY);
        for (int i = 0; i < item.count; i++) {
            item.adder.accept(replay, i);
        }
        MetadataImage image = replay.visible();
        long used = liveBytes() - before;

        assertThat((double) image.heapBytes() / used).isBetween(0.92, 1.2);
    }

    private static UUID id(int number) {
        return UUID.nameUUIDFromBytes(Integer.toString(number).getBytes(StandardCharsets.UTF_8));
    }

    /** As a decoder would make it. */
    private static String fresh(String text) {
        return String.valueOf(text.toCharArray());
    }

    private static void changeAll(
            Replay replay, int topic, int partitions, UnaryOperator<PartitionChangeRecord.Builder> change) {
        UUID id = id(topic);
        replay.apply(new TopicRecord("topic-" + topic, id));
        for (int partition = 0; partition < partitions; partition++) {
            replay.apply(PartitionRecord.created(id, partition, new int[] {0, 1, 2}, new int[] {0, 1, 2}, List.of()));
            replay.apply(
                    change.apply(PartitionChangeRecord.of(id(topic), partition)).build());
        }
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
