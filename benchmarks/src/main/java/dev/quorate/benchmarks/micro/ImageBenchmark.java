package dev.quorate.benchmarks.micro;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.storage.Uuids;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The image and the codec at 200,000 partitions. Loading, writing and scanning are timed by the partition. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 2)
@Measurement(iterations = 5, time = 2)
public class ImageBenchmark {
    private static final int PARTITIONS = 200_000;
    private static final int BROKERS = 12;
    private static final int BYTES_A_PARTITION = 200;

    @Param({"1", "100"})
    public int partitionsPerTopic;

    private final SplittableRandom random = new SplittableRandom(1);
    private final List<TopicRecord> topics = new ArrayList<>();
    private final ByteBuffer snapshot = ByteBuffer.allocate(PARTITIONS * BYTES_A_PARTITION);
    private MetadataImage image = MetadataImage.EMPTY;

    @Setup
    public void build() {
        Replay replay = new Replay(MetadataImage.EMPTY);
        for (int i = 0; i < PARTITIONS; i++) {
            if (i % partitionsPerTopic == 0) {
                topics.add(new TopicRecord("topic-" + topics.size(), Uuids.random(random)));
                replay.apply(topics.get(topics.size() - 1));
            }
            int[] replicas = {i % BROKERS, (i + 1) % BROKERS, (i + 2) % BROKERS};
            List<UUID> directories = Arrays.stream(replicas)
                    .mapToObj(broker -> new UUID(1, broker))
                    .toList();
            replay.apply(PartitionRecord.created(
                    topics.get(topics.size() - 1).topicId(), i % partitionsPerTopic, replicas, replicas, directories));
        }
        image = replay.visible();
        writeSnapshot();
        if (!loadSnapshot().equals(image)) {
            throw new IllegalStateException("The snapshot does not load as the image that it was written from");
        }
    }

    @Benchmark
    public MetadataImage changeOneLeader() {
        return image.apply(PartitionChangeRecord.of(anyTopic().topicId(), 0)
                .leader(PartitionRecord.NO_LEADER)
                .build());
    }

    @Benchmark
    public MetadataImage changeOneConfig() {
        image = image.apply(new ConfigRecord(ConfigRecord.TOPIC, anyTopic().name(), "retention.ms", "1"));
        return image;
    }

    @Benchmark
    public int findALeader() {
        return Objects.requireNonNull(image.topics().byName(anyTopic().name())).leader(0);
    }

    @Benchmark
    @OperationsPerInvocation(PARTITIONS)
    public int scanForOneBroker() {
        int[] found = {0};
        image.topics().forEachOnBroker(0, (topic, partition) -> found[0]++);
        return found[0];
    }

    @Benchmark
    @OperationsPerInvocation(PARTITIONS)
    public ByteBuffer writeSnapshot() {
        snapshot.clear();
        var encoder = new RecordEncoder();
        image.forEachRecord(record -> encoder.write(record, MetadataVersion.LATEST, snapshot::putInt));
        return snapshot.flip();
    }

    @Benchmark
    @OperationsPerInvocation(PARTITIONS)
    public MetadataImage loadSnapshot() {
        Replay replay = new Replay(MetadataImage.EMPTY);
        for (int at = 0; at < snapshot.limit(); at += Integer.BYTES + snapshot.getInt(at)) {
            replay.apply(RecordCodec.read(snapshot.slice(at + Integer.BYTES, snapshot.getInt(at))));
        }
        return replay.visible();
    }

    private TopicRecord anyTopic() {
        return topics.get(random.nextInt(topics.size()));
    }
}
