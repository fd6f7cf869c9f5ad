package dev.quorate.benchmarks.replicas;

import dev.quorate.benchmarks.Stage;
import dev.quorate.broker.ScratchDirectory;
import dev.quorate.image.ImageChanges;
import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordEncoder;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.feature.InitialFeatures;
import dev.quorate.node.replica.state.LogReplay;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.Snapshot;
import dev.quorate.storage.SnapshotReader;
import dev.quorate.storage.SnapshotWriter;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.Uuids;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** From an image to a synced snapshot file, and from that file to an image, by our classes and by Kafka's. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xmx4g", "-XX:+UseG1GC"})
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up first.
public class SnapshotBenchmark {
    private static final LogPosition ID = new LogPosition(1, 1);
    private static final int NODE_ID = 1;

    @Param({"100", "1000000"})
    public int partitions;

    private final SplittableRandom random = new SplittableRandom(1);
    private final ScratchDirectory scratch = new ScratchDirectory("snapshots-");
    private final Path folder = scratch.path().resolve("__cluster_metadata-0");
    private StorageDirectory storage;
    private MetadataImage image;

    /** Kafka's image, which it has loaded from our snapshot. Our own runs are spared its heap. */
    @State(Scope.Thread)
    public static class InKafka {
        private final KafkaSnapshots snapshots = new KafkaSnapshots(ID);
        private org.apache.kafka.image.MetadataImage image;

        @Setup
        public void load(SnapshotBenchmark ours) {
            image = snapshots.load(ours.folder);
            snapshots.write(image, ours.folder);
            Stage.require(
                    ImageChanges.between(ours.image, ours.loadQuorate())
                            .topics()
                            .isEmpty(),
                    "Kafka's snapshot has other topics");
        }
    }

    @Setup
    public void build() {
        new DirectoryFormatter(
                        Disk.real(), scratch.path(), new MetaProperties("benchmark", NODE_ID, Uuids.random(random)))
                .formatPlain();
        storage = StorageDirectory.open(Disk.real(), scratch.path(), NODE_ID, LogOptions.DEFAULTS, random);
        var replay = new Replay(MetadataImage.EMPTY);
        InitialFeatures.records(MetadataVersion.LATEST, Map.of()).forEach(replay::apply);
        for (int topic = 0; topic < partitions / ReplicaScenario.PARTITIONS_PER_TOPIC; topic++) {
            UUID id = Uuids.random(random);
            replay.apply(new TopicRecord(ReplicaScenario.PREFIX + topic, id));
            for (int partition = 0; partition < ReplicaScenario.PARTITIONS_PER_TOPIC; partition++) {
                int[] replicas = random.ints(0, Stage.BROKERS)
                        .distinct()
                        .limit(Stage.REPLICAS)
                        .toArray();
                List<UUID> directories = Arrays.stream(replicas)
                        .mapToObj(broker -> new UUID(1, broker))
                        .toList();
                replay.apply(PartitionRecord.created(id, partition, replicas, replicas, directories));
            }
        }
        image = replay.visible();
        writeQuorate();
        Stage.require(loadQuorate().equals(image), "The snapshot does not load as the image that it was written from");
    }

    @TearDown
    public void delete() {
        storage.close();
        scratch.close();
    }

    @Benchmark
    public Snapshot writeQuorate() {
        MetadataVersion version = image.metadataVersion();
        var encoder = new RecordEncoder();
        try (SnapshotWriter writer = storage.log().createSnapshot(ID, new Membership(0, VoterSet.EMPTY), 0)) {
            image.forEachRecord(record -> encoder.write(record, version, writer::add));
            return writer.finish();
        }
    }

    @Benchmark
    public MetadataImage loadQuorate() {
        try (SnapshotReader reader =
                SnapshotReader.open(Disk.real(), folder.resolve("00000000000000000001-0000000001.checkpoint"))) {
            return LogReplay.load(reader).image();
        }
    }

    @Benchmark
    public long writeKafka(InKafka kafka) {
        return kafka.snapshots.write(kafka.image, folder);
    }

    @Benchmark
    public Object loadKafka(InKafka kafka) {
        return kafka.snapshots.load(folder);
    }
}
