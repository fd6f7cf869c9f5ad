package dev.quorate.tools.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.Replay;
import dev.quorate.image.codec.RecordCodec;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.Endpoint;
import dev.quorate.image.record.FeatureLevelRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.Origin;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.BatchBuilder;
import dev.quorate.storage.DirectoryFormatter;
import dev.quorate.storage.Disk;
import dev.quorate.storage.LogOptions;
import dev.quorate.storage.MetaProperties;
import dev.quorate.storage.MetadataLog;
import dev.quorate.storage.SnapshotWriter;
import dev.quorate.storage.StorageDirectory;
import dev.quorate.storage.SyncJob;
import dev.quorate.tools.Invocation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A directory that is in use, whose log a test writes. Each batch comes a minute after the one before. */
public final class WrittenLog implements AutoCloseable {
    public static final Instant START = Instant.parse("2027-01-04T09:00:00Z");
    public static final Origin ALICE = new Origin("User:alice", "192.0.2.7", Apis.CREATE_TOPICS.key());
    public static final UUID ORDERS = new UUID(1, 1);
    private static final Membership STATIC = new Membership(0, VoterSet.EMPTY);

    private final Path path;
    private final StorageDirectory directory;
    private final MetadataLog log;
    private final Replay replay = new Replay(MetadataImage.EMPTY);
    private long nowMs = START.toEpochMilli();
    private int epoch;

    /** Offset 0 elects node 1; 1 to 4 bring brokers 101, 102 and, fenced, 103; 5 to 8 create "orders". */
    public WrittenLog(Path path) {
        this.path = path;
        new DirectoryFormatter(Disk.real(), path, new MetaProperties("cluster-a", 1, new UUID(3, 1))).formatPlain();
        directory = StorageDirectory.open(
                Disk.real(),
                path,
                1,
                LogOptions.DEFAULTS.withSegments(300, Long.MAX_VALUE).withRetention(-1, 30 * 60_000),
                new SplittableRandom(1));
        log = directory.log();
        elect(1);
        append(
                null,
                new FeatureLevelRecord(MetadataVersion.FEATURE_NAME, MetadataVersion.LATEST.level()),
                broker(101, false),
                broker(102, false),
                broker(103, true));
        append(ALICE, new TopicRecord("orders", ORDERS), partition(ORDERS, 0), partition(ORDERS, 1), retention("1000"));
    }

    public static ConfigRecord retention(@Nullable String value) {
        return new ConfigRecord(ConfigRecord.TOPIC, "orders", "retention.ms", value);
    }

    public static PartitionRecord partition(UUID topic, int number) {
        int[] replicas = {101, 102};
        return PartitionRecord.created(topic, number, replicas, replicas, List.of(new UUID(3, 101), new UUID(3, 102)));
    }

    private static RegisterBrokerRecord broker(int id, boolean fenced) {
        List<Endpoint> endpoints = List.of(new Endpoint("PLAINTEXT", "broker-" + id, 9092, (short) 0));
        return new RegisterBrokerRecord(
                id, 1, new UUID(2, id), endpoints, List.of(), null, fenced, false, false, List.of(), null);
    }

    public void elect(int leader) {
        directory.store().saveElection(new ElectionState(++epoch, leader, null), STATIC);
        log.appendControl(
                epoch, nowMs, List.of(new ControlRecord.LeaderChange(leader, List.of(leader), List.of(leader))));
        sync();
    }

    /** Returns the offset of the last record. */
    public long append(@Nullable Origin origin, MetadataRecord... records) {
        var builder = new BatchBuilder();
        for (MetadataRecord record : records) {
            Origin tag = builder.isEmpty() ? origin : null;
            byte[] value = RecordCodec.toBytes(record, MetadataVersion.LATEST, tag);
            builder.add(value.length).put(value);
            replay.apply(record);
        }
        nowMs += 60_000;
        log.appendAsLeader(epoch, builder.build(log.endOffset(), epoch, nowMs).bytes());
        sync();
        return log.endOffset() - 1;
    }

    public void snapshot() {
        try (SnapshotWriter writer = log.createSnapshot(new LogPosition(log.endOffset(), epoch), STATIC, nowMs)) {
            replay.visible().forEachRecord(record -> {
                byte[] value = RecordCodec.toBytes(record, MetadataVersion.LATEST);
                writer.add(value.length).put(value);
            });
            log.addSnapshot(writer.finish());
        }
    }

    /** Lets retention delete what is more than half an hour old. */
    void enforceRetention() {
        for (int round = 0; round < 3; round++) {
            log.maintain(nowMs, Runnable::run);
            sync();
        }
    }

    private void sync() {
        for (SyncJob job = log.startSync(); job != null; job = log.startSync()) {
            job.run();
            log.finishSync(job);
        }
    }

    /** Runs a command on this directory. */
    public Invocation run(String command, Object... arguments) {
        List<String> words = new ArrayList<>(List.of(command, "--directory", path.toString()));
        Arrays.stream(arguments).map(String::valueOf).forEach(words::add);
        return Invocation.of(words.toArray(String[]::new));
    }

    /** The output of a command that must succeed. */
    public List<String> lines(String command, Object... arguments) {
        Invocation result = run(command, arguments);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out().lines().toList();
    }

    @Override
    public void close() {
        directory.close();
    }
}
