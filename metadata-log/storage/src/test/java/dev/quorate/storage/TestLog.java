package dev.quorate.storage;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.ElectionState;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftLog;
import dev.quorate.raft.RaftStore;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;

/** A formatted directory, and the steps that a node takes on it. A record's value is a function of its place. */
final class TestLog {
    static final int NODE = 1;
    static final Path ROOT = Path.of("/data");
    static final MetaProperties META = new MetaProperties("cluster", NODE, new UUID(7, 7));
    static final Membership STATIC = new Membership(0, VoterSet.EMPTY);
    static final LogOptions SMALL =
            LogOptions.DEFAULTS.withSegments(1000, Long.MAX_VALUE).withTailBytes(600);
    static final List<ByteBuffer> BOOTSTRAP = List.of(ByteBuffer.wrap(new byte[] {1, 20, 0, 0}));

    final Disk disk;
    final Layout layout;
    LogOptions options;
    StorageDirectory directory;
    MetadataLog log;
    long wallMs = 1_000_000;

    TestLog(Disk disk, Path root, LogOptions options) {
        this.disk = disk;
        this.layout = new Layout(disk, root);
        this.options = options;
    }

    static TestLog on(SimulatedDisk disk, LogOptions options) {
        return new TestLog(disk, ROOT, options).format(VoterSet.EMPTY).open();
    }

    static VoterSet voters(int count) {
        List<Voter> voters = new ArrayList<>();
        for (int id = 1; id <= count; id++) {
            voters.add(new Voter(
                    new ReplicaKey(id, new UUID(7, 6 + id)),
                    List.of(new Endpoint("CONTROLLER", "::1", 60_000 + id)),
                    VersionRange.SUPPORTED));
        }
        return new VoterSet(voters);
    }

    static byte[] value(long offset, int epoch) {
        return ("record " + offset + " of epoch " + epoch + ".".repeat((int) (offset % 7) * 9))
                .getBytes(StandardCharsets.UTF_8);
    }

    static RecordBatch batch(long baseOffset, int epoch, int records, long wallMs) {
        BatchBuilder builder = new BatchBuilder();
        for (int i = 0; i < records; i++) {
            byte[] value = value(baseOffset + i, epoch);
            builder.add(value.length).put(value);
        }
        return builder.build(baseOffset, epoch, wallMs);
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    TestLog format(VoterSet voters) {
        new DirectoryFormatter(disk, layout.root, META).formatController(BOOTSTRAP, voters, wallMs);
        return this;
    }

    TestLog open() {
        directory = StorageDirectory.open(disk, layout.root, NODE, options, new SplittableRandom(1));
        log = directory.log();
        return this;
    }

    TestLog close() {
        directory.close();
        return this;
    }

    RaftStore store() {
        return directory.store();
    }

    TestLog enter(int epoch) {
        store().saveElection(new ElectionState(epoch, NODE, null), STATIC);
        return this;
    }

    TestLog lead(int epoch) {
        enter(epoch);
        log.appendControl(epoch, wallMs, List.of(new ControlRecord.LeaderChange(NODE, List.of(NODE), List.of(NODE))));
        return this;
    }

    TestLog append(int records) {
        log.appendAsLeader(
                log.lastEpoch(),
                batch(log.endOffset(), log.lastEpoch(), records, wallMs).bytes());
        return this;
    }

    /** Batches of two records, each synced. */
    TestLog commit(int batches) {
        for (int i = 0; i < batches; i++) {
            append(2).sync();
        }
        return this;
    }

    TestLog sync() {
        SyncJob job = log.startSync();
        if (job != null) {
            job.run();
            log.finishSync(job);
        }
        return this;
    }

    TestLog tick() {
        wallMs += MetadataLog.MAINTENANCE_INTERVAL_MS;
        log.maintain(wallMs, Runnable::run);
        return sync().syncMark();
    }

    TestLog syncMark() {
        if (directory.needsMarkSync()) {
            MarkSync job = directory.startMarkSync();
            job.run();
            directory.finishMarkSync(job);
        }
        return this;
    }

    LogPosition end() {
        return new LogPosition(log.endOffset(), log.lastEpoch());
    }

    LogPosition snapshot() {
        return snapshot(STATIC, 3);
    }

    LogPosition snapshot(Membership membership, int records) {
        LogPosition id = end();
        try (SnapshotWriter writer = log.createSnapshot(id, membership, wallMs)) {
            for (int i = 0; i < records; i++) {
                byte[] value = value(i, id.epoch());
                writer.add(value.length).put(value);
            }
            log.addSnapshot(writer.finish());
        }
        return id;
    }

    /** The file of a snapshot as a leader would send it. */
    static byte[] snapshotFile(LogPosition id, Membership membership) {
        Layout scratch = new Layout(new SimulatedDisk(0), Path.of("/"));
        Path file = Path.of("/snapshot");
        try (SnapshotWriter writer = new SnapshotWriter(scratch, file, id, membership, 1_000_000)) {
            writer.add(3).put(new byte[] {1, 2, 3});
            writer.finish();
        }
        return scratch.readSmall(file);
    }

    TestLog install(LogPosition id, byte[] file) {
        RaftLog.IncomingSnapshot incoming = log.receiveSnapshot(id);
        for (int at = 0; at < file.length; at += 100) {
            incoming.append(ByteBuffer.wrap(file, at, Math.min(100, file.length - at)));
        }
        incoming.install();
        return this;
    }

    /** Every batch, after checking that they are contiguous and that each record is what was written there. */
    List<RecordBatch> readAll() {
        List<RecordBatch> all = new ArrayList<>();
        for (long offset = log.startOffset(); offset < log.endOffset(); ) {
            for (RecordBatch batch : log.batches(offset, log.endOffset(), 700)) {
                if (batch.baseOffset() != offset) {
                    throw new AssertionError(batch + " came in place of offset " + offset);
                }
                for (RecordCursor records = batch.records(); !batch.isControl() && records.next(); ) {
                    if (!records.value().equals(ByteBuffer.wrap(value(records.offset(), batch.epoch())))) {
                        throw new AssertionError("Offset " + records.offset() + " holds another value");
                    }
                }
                all.add(batch);
                offset = batch.endOffset();
            }
        }
        return all;
    }

    List<Path> files(String suffix) {
        return disk.list(layout.folder).stream()
                .filter(name -> name.endsWith(suffix))
                .map(layout.folder::resolve)
                .toList();
    }

    List<Path> segments() {
        return files(".log").stream()
                .filter(file -> !file.equals(layout.repairMarker()))
                .toList();
    }

    Path activeSegment() {
        return segments().get(segments().size() - 1);
    }

    Verification verify() {
        try (ReadOnlyDirectory readOnly = ReadOnlyDirectory.open(disk, layout.root)) {
            return readOnly.verify();
        }
    }
}
