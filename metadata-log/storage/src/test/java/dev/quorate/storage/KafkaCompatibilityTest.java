package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftStore.RepairCause;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VoterSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.message.LeaderChangeMessage;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.protocol.Readable;
import org.apache.kafka.common.protocol.Writable;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Records;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.apache.kafka.common.utils.internals.LogContext;
import org.apache.kafka.raft.Batch;
import org.apache.kafka.raft.FileQuorumStateStore;
import org.apache.kafka.raft.Isolation;
import org.apache.kafka.raft.MetadataLogConfig;
import org.apache.kafka.raft.internals.KafkaRaftLog;
import org.apache.kafka.raft.internals.RecordsIterator;
import org.apache.kafka.server.common.KRaftVersion;
import org.apache.kafka.server.common.OffsetAndEpoch;
import org.apache.kafka.server.common.serialization.RecordSerde;
import org.apache.kafka.server.util.KafkaScheduler;
import org.apache.kafka.snapshot.RecordsSnapshotWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kafka's own log, readers and writers, on the same directory as ours. */
class KafkaCompatibilityTest {
    private static final RecordSerde<byte[]> BYTES = new RecordSerde<>() {
        @Override
        public int recordSize(byte[] value, ObjectSerializationCache cache) {
            return value.length;
        }

        @Override
        public void write(byte[] value, ObjectSerializationCache cache, Writable out) {
            out.writeByteArray(value);
        }

        @Override
        public byte[] read(Readable in, int size) {
            return in.readArray(size);
        }
    };

    private final KafkaScheduler scheduler = new KafkaScheduler(1);
    private TestLog node;

    @BeforeEach
    void createNode(@TempDir Path root) {
        scheduler.startup();
        node = new TestLog(Disk.real(), root, LogOptions.DEFAULTS.withSegments(20_000, Long.MAX_VALUE));
    }

    @AfterEach
    void stopScheduler() throws InterruptedException {
        scheduler.shutdown();
    }

    private KafkaRaftLog openWithKafka() throws IOException {
        MetadataLogConfig config =
                new MetadataLogConfig(new AbstractConfig(MetadataLogConfig.CONFIG_DEF, Map.of(), false));
        return KafkaRaftLog.createLog(
                new TopicPartition("__cluster_metadata", 0),
                Uuid.METADATA_TOPIC_ID,
                node.layout.folder.toFile(),
                Time.SYSTEM,
                scheduler,
                config,
                TestLog.NODE);
    }

    private static List<Batch<byte[]>> decode(Records records) {
        List<Batch<byte[]>> batches = new ArrayList<>();
        try (RecordsIterator<byte[]> iterator = new RecordsIterator<>(
                records, BYTES, BufferSupplier.create(), RecordBatch.MAX_BYTES, true, new LogContext())) {
            iterator.forEachRemaining(batches::add);
        }
        return batches;
    }

    @Test
    void kafkaTakesOverAKilledNodesDirectoryAndHandsItBack() throws IOException {
        node.format(TestLog.voters(3)).open().lead(1).commit(100);
        LogPosition snapshot = node.snapshot(new Membership(1, TestLog.voters(3)), 5000);
        LogPosition end = node.lead(4).commit(100).enter(5).end();
        node.directory.abandon();
        assertThat(Files.size(node.activeSegment())).as("padded").isGreaterThan(100_000);
        try (FileRecords padded = FileRecords.open(node.activeSegment().toFile(), false)) {
            assertThat(padded.batches())
                    .as("as dump-log reads it")
                    .last()
                    .extracting(batch -> batch.nextOffset())
                    .isEqualTo(end.endOffset());
        }

        try (KafkaRaftLog kafka = openWithKafka()) {
            assertThat(kafka.endOffset().offset()).isEqualTo(end.endOffset());
            assertThat(kafka.endOffsetForEpoch(3)).isEqualTo(new OffsetAndEpoch(snapshot.endOffset(), 1));
            List<Batch<byte[]>> first = decode(kafka.read(0, Isolation.UNCOMMITTED, 10_000).records);
            assertThat(first.get(0).controlRecords().get(0).type()).isEqualTo(ControlRecordType.LEADER_CHANGE);
            assertThat(first.get(1).records()).containsExactly(TestLog.value(1, 1), TestLog.value(2, 1));

            List<Batch<byte[]>> state =
                    decode(kafka.latestSnapshot().orElseThrow().records());
            assertThat(state.stream()
                            .flatMap(batch -> batch.controlRecords().stream())
                            .map(record -> record.type()))
                    .containsExactly(
                            ControlRecordType.SNAPSHOT_HEADER,
                            ControlRecordType.KRAFT_VERSION,
                            ControlRecordType.KRAFT_VOTERS,
                            ControlRecordType.SNAPSHOT_FOOTER);
            assertThat(state.stream().mapToInt(batch -> batch.records().size()).sum())
                    .isEqualTo(5000);

            // Below our mark, as when a new leader overrules an uncommitted tail.
            long cut = end.endOffset() - 10;
            kafka.truncateTo(cut);
            kafka.appendAsFollower(
                    MemoryRecords.withLeaderChangeMessage(
                            cut, 5, 5, ByteBuffer.allocate(200), new LeaderChangeMessage().setLeaderId(2)),
                    5);
            kafka.appendAsLeader(
                    MemoryRecords.withRecords(
                            cut + 1, Compression.NONE, 5, new SimpleRecord(5, TestLog.value(cut + 1, 5))),
                    5);
            kafka.flush(true);
        }

        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.end()).isEqualTo(new LogPosition(end.endOffset() - 8, 5));
        node.readAll();
        node.log.truncateTo(snapshot.endOffset());
        node.lead(6).commit(1).close();
        try (KafkaRaftLog kafka = openWithKafka()) {
            assertThat(kafka.endOffsetForEpoch(5))
                    .as("no stale epoch file is believed")
                    .isEqualTo(new OffsetAndEpoch(snapshot.endOffset(), 1));
            assertThat(kafka.lastFetchedEpoch()).isEqualTo(6);
        }
    }

    @Test
    void kafkaWillNotStartOnAnUnfinishedRepair() {
        node.format(VoterSet.EMPTY).open().lead(1).commit(1).store().beginRepair(RepairCause.DATA_LOSS, "a test");
        node.close();
        assertThatThrownBy(this::openWithKafka).hasMessageContaining("repair-unfinished");
    }

    @Test
    void bootstrapRecordsInTheZeroCheckpointComeFirst() throws IOException {
        Files.createDirectories(node.format(VoterSet.EMPTY).layout.folder);
        try (KafkaRaftLog kafka = openWithKafka();
                RecordsSnapshotWriter<byte[]> writer = new RecordsSnapshotWriter.Builder()
                        .setKraftVersion(KRaftVersion.KRAFT_VERSION_1)
                        .setRawSnapshotWriter(kafka.createNewSnapshotUnchecked(new OffsetAndEpoch(0, 0))
                                .orElseThrow())
                        .build(BYTES)) {
            writer.append(List.of(new byte[] {4, 4}));
            writer.freeze();
        }
        assertThat(node.open().directory.bootstrapRecords()).containsExactly(ByteBuffer.wrap(new byte[] {4, 4}));
        assertThat(node.log.membershipRecords())
                .containsExactly(new LoggedControl(-1, new ControlRecord.KRaftVersion(1)));
        node.close();
    }

    @Test
    void eachReadsTheOthersQuorumState() {
        node.format(VoterSet.EMPTY).open();
        FileQuorumStateStore kafkas =
                new FileQuorumStateStore(node.layout.quorumState().toFile());
        for (int version = 0; version <= 1; version++) {
            ReplicaKey vote = version == 0 ? ReplicaKey.of(2) : new ReplicaKey(2, new UUID(8, 8));
            for (ElectionState ours : List.of(ElectionState.unattached(7), new ElectionState(7, 3, vote))) {
                node.store().saveElection(ours, new Membership(version, TestLog.voters(3)));
                var theirs = kafkas.readElectionState().orElseThrow();
                assertThat(theirs.epoch()).isEqualTo(7);
                assertThat(theirs.leaderIdOrSentinel()).isEqualTo(ours.leaderId());
                assertThat(theirs.hasVoted()).isEqualTo(ours.votedFor() != null);
                kafkas.writeElectionState(theirs, KRaftVersion.fromFeatureLevel((short) version));
                assertThat(node.close().open().store().election()).isEqualTo(ours);
            }
        }
        node.close();
    }
}
