package dev.quorate.storage;

import static dev.quorate.storage.TestLog.SMALL;
import static dev.quorate.storage.TestLog.STATIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftLog;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node = TestLog.on(disk, SMALL);

    @Test
    void largeRecordsAreSplitIntoBatchesByBytes() {
        LogPosition id = node.lead(1).commit(1).end();
        try (SnapshotWriter writer = node.log.createSnapshot(id, STATIC, 5)) {
            for (int i = 0; i < 400; i++) {
                writer.add(30_000).putInt(i).put(new byte[30_000 - Integer.BYTES]);
            }
            node.log.addSnapshot(writer.finish());
        }
        int count = 0;
        try (SnapshotReader reader = node.log.openSnapshot(id)) {
            for (RecordBatch batch = reader.next(); batch != null; batch = reader.next()) {
                assertThat(batch.sizeInBytes()).isLessThan(RecordBatch.MAX_BYTES);
                for (RecordCursor records = batch.records(); records.next(); ) {
                    assertThat(records.value().getInt()).isEqualTo(count++);
                }
            }
            assertThat(reader.snapshot().timestampMs()).isEqualTo(5);
        }
        assertThat(count).isEqualTo(400);
    }

    @Test
    void anUnfinishedSnapshotLeavesNothing() {
        node.lead(1).commit(1);
        try (SnapshotWriter writer = node.log.createSnapshot(node.end(), STATIC, 5)) {
            writer.add(1).put((byte) 1);
            assertThat(node.files(".part")).hasSize(1);
        }
        assertThat(node.files(".part")).isEmpty();
        assertThat(node.files(".checkpoint")).isEmpty();
    }

    @Test
    void aSnapshotServedInChunksReplacesAFollowersLog() {
        Membership three = new Membership(1, TestLog.voters(3));
        LogPosition id = node.lead(4).commit(5).snapshot(three, 50);
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        RaftLog.SnapshotChunk chunk;
        do {
            chunk = node.log.readSnapshot(id, received.size(), 333);
            received.writeBytes(TestLog.bytes(chunk.bytes()));
        } while (received.size() < chunk.totalSize());

        TestLog follower =
                TestLog.on(new SimulatedDisk(2), SMALL).lead(1).commit(20).enter(4);
        follower.install(id, received.toByteArray());
        for (int pass = 0; pass < 2; pass++) {
            assertThat(follower.end()).isEqualTo(id);
            assertThat(follower.log.startOffset()).isEqualTo(id.endOffset());
            assertThat(follower.log.newestSnapshot()).isEqualTo(id);
            assertThat(follower.log.endOfEpoch(4)).isEqualTo(id);
            assertThat(follower.log.endOfEpoch(3)).isNull();
            assertThat(follower.log.membershipRecords())
                    .contains(new LoggedControl(10, new ControlRecord.Voters(three.voters())));
            assertThat(follower.close().open().store().repairReason()).isNull();
        }
        assertThat(node.log.readSnapshot(new LogPosition(3, 4), 0, 100)).isNull();
    }

    @Test
    void aDownloadIsCheckedAsItArrivesAndNotAtItsEnd() {
        TestLog leader = TestLog.on(new SimulatedDisk(2), SMALL);
        LogPosition id = leader.lead(1).commit(5).snapshot(STATIC, 25_000);
        RaftLog.IncomingSnapshot incoming = node.enter(1).log.receiveSnapshot(id);
        RaftLog.SnapshotChunk chunk;
        long position = 0;
        do {
            chunk = leader.log.readSnapshot(id, position, 50_000);
            incoming.append(chunk.bytes());
            position += chunk.bytes().remaining();
        } while (position < chunk.totalSize());

        long readBefore = disk.bytesRead();
        incoming.install();
        assertThat(disk.bytesRead()).isEqualTo(readBefore);
        assertThat(node.log.readSnapshot(id, 0, 1).totalSize()).isEqualTo(position);
    }

    @Test
    void noSnapshotThatIsCutShortOrFlippedIsInstalled() {
        LogPosition before = node.lead(1).commit(2).enter(2).end();
        LogPosition id = new LogPosition(50, 2);
        byte[] sound = TestLog.snapshotFile(id, new Membership(1, TestLog.voters(1)));
        for (int i = 0; i < sound.length; i++) {
            byte[] flipped = sound.clone();
            flipped[i] ^= (byte) (1 << i % 8);
            for (byte[] bad : List.of(flipped, Arrays.copyOf(sound, i))) {
                assertThatThrownBy(() -> node.install(id, bad))
                        .as("byte %d", i)
                        .isInstanceOf(CorruptDataException.class);
            }
        }
        assertThat(node.end()).isEqualTo(before);
        assertThat(node.files(".part")).isEmpty();
    }

    @Test
    void retentionNeverPassesASnapshot() {
        node.options = SMALL.withRetention(0, 0);
        node.close().open().lead(1).commit(30).tick();
        assertThat(node.log.startOffset()).isZero();

        LogPosition first = node.snapshot();
        node.commit(30).tick();
        assertThat(node.log.startOffset()).isPositive().isLessThanOrEqualTo(first.endOffset());
        LogPosition second = node.snapshot();
        node.commit(30).tick();
        assertThat(node.log.startOffset()).isGreaterThan(first.endOffset()).isLessThanOrEqualTo(second.endOffset());
        assertThat(node.files(".checkpoint")).containsExactly(node.layout.snapshot(second));
        assertThat(node.files(".deleted")).isEmpty();
        assertThat(node.close().open().readAll()).isNotEmpty();
        assertThat(node.store().repairReason()).isNull();
    }

    @Test
    void aSnapshotAndTheLogAfterItAreKeptWhileItIsDownloaded() {
        node.options = SMALL.withRetention(0, 0);
        LogPosition first = node.close().open().lead(1).commit(30).snapshot();
        node.commit(30).snapshot();
        for (int position = 0; position < 100; position++) {
            assertThat(node.log.readSnapshot(first, position, 1)).isNotNull();
            assertThat(node.tick().log.startOffset()).isLessThanOrEqualTo(first.endOffset());
        }
        for (int idle = 0; idle < 60; idle++) {
            node.tick();
        }
        assertThat(node.log.readSnapshot(first, 100, 1)).isNull();
    }

    @Test
    void retentionKeepsWhatIsWithinItsLimits() {
        node.options = SMALL.withRetention(1 << 20, 60_000);
        node.close().open().lead(1).commit(30).snapshot();
        node.commit(30).snapshot();
        assertThat(node.tick().log.startOffset()).isZero();
        assertThat(node.files(".checkpoint")).hasSize(2);

        node.wallMs += 60_000;
        assertThat(node.tick().segments()).hasSize(1);
        assertThat(node.files(".checkpoint")).hasSize(1);
    }

    @Test
    void aSnapshotThatTheLeadersOvertookIsDiscarded() {
        node.lead(1).commit(2).enter(2);
        LogPosition newer = new LogPosition(50, 2);
        try (SnapshotWriter slow = node.log.createSnapshot(node.end(), STATIC, 5)) {
            node.install(newer, TestLog.snapshotFile(newer, STATIC));
            node.log.addSnapshot(slow.finish());
        }
        assertThat(node.tick().files(".checkpoint")).containsExactly(node.layout.snapshot(newer));
    }
}
