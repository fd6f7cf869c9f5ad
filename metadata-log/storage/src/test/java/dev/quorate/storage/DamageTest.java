package dev.quorate.storage;

import static dev.quorate.storage.TestLog.SMALL;
import static dev.quorate.storage.TestLog.STATIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.ReplicaKey;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What a start makes of damage that happened while the node was down. */
class DamageTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node = TestLog.on(disk, SMALL);

    private static TestLog threeEpochs(SimulatedDisk disk) {
        return TestLog.on(disk, SMALL)
                .lead(2)
                .commit(5)
                .lead(4)
                .commit(2)
                .lead(8)
                .enter(15)
                .sync()
                .close();
    }

    private void cut(Path file, long size) {
        try (DiskFile open = disk.open(file, Disk.Access.WRITE)) {
            open.truncate(size);
            open.sync();
        }
    }

    private void asIfKafkaHadRun() {
        node.layout.replace(node.layout.folder.resolve("00000000000000000000.index"), new byte[0]);
    }

    @Test
    void everyFlippedBitInTheLogStartsARepairAndLeavesATruePrefix() {
        TestLog sound = threeEpochs(new SimulatedDisk(0)).open();
        List<ByteBuffer> original =
                sound.readAll().stream().map(RecordBatch::bytes).toList();
        assertThat(sound.segments()).hasSize(2);
        for (Path segment : sound.segments()) {
            for (long position = 0; position < ((SimulatedDisk) sound.disk).size(segment); position++) {
                assertRepaired(segment, position, (int) position % 8, original);
            }
        }
        // The checksum leaves these to the neighbours, so every bit of them is tried.
        long position = 0;
        Path segment = null;
        for (RecordBatch batch : sound.readAll()) {
            if (sound.segments().contains(sound.layout.segment(batch.baseOffset()))) {
                segment = sound.layout.segment(batch.baseOffset());
                position = 0;
            }
            for (int bit = 0; bit < 8; bit++) {
                assertRepaired(segment, position + BatchFormat.EPOCH + 3, bit, original);
            }
            position += batch.sizeInBytes();
        }
    }

    private static void assertRepaired(Path segment, long position, int bit, List<ByteBuffer> original) {
        SimulatedDisk disk = new SimulatedDisk(0);
        TestLog node = threeEpochs(disk);
        disk.flipBit(segment, position, bit);
        String where = segment + ", byte " + position + ", bit " + bit;
        assertThat(node.open().store().repairReason()).as(where).isNotNull();
        List<ByteBuffer> kept = node.readAll().stream().map(RecordBatch::bytes).toList();
        assertThat(kept).as(where).isEqualTo(original.subList(0, kept.size()));
        assertThat(node.store().repairCeiling()).as(where).isEqualTo(new LogPosition(17, 8));
    }

    @Test
    void aLeaderChangeJustBeforeDamageIsNotKeptOnTheWordOfItsOwnEpoch() {
        LogPosition sound = node.lead(1).commit(1).end();
        long lone = node.log.sizeInBytes();
        long next = node.lead(4).sync().log.sizeInBytes();
        LogPosition end = node.lead(6).commit(1).end();
        disk.flipBit(node.close().activeSegment(), lone + BatchFormat.EPOCH + 3, 1);
        disk.flipBit(node.activeSegment(), next + BatchFormat.HEADER_BYTES, 0);
        assertThat(node.open().end()).isEqualTo(sound);
        assertThat(node.store().repairCeiling()).isEqualTo(end);
    }

    @Test
    void theHistoryVouchesForTheEpochOfTheFirstBatch() {
        node.store().saveHistory(History.founded(10_001, 7));
        LogPosition end = node.lead(10_001).lead(10_002).commit(1).end();
        node.log.noteCommitted(end.endOffset());
        node.commit(1);

        disk.flipBit(node.close().activeSegment(), BatchFormat.EPOCH + 3, 0);

        assertThat(node.open().store().repairReason()).contains("was founded in 10001");
    }

    @Test
    void damageIsNamedAndKeptAndTheRepairOutlivesRestarts() {
        node.lead(1).commit(4);
        int position = node.log.read(0, 1).remaining() + node.log.read(1, 1).remaining();
        Path segment = node.close().activeSegment();
        long size = disk.size(segment);
        disk.flipBit(segment, position + 70, 3);

        assertThat(node.verify().damage())
                .containsExactly(new Damage(segment, position, 3, "a batch fails its checksum"));
        assertThat(node.verify().needsRepair()).isTrue();
        assertThat(disk.size(segment)).as("verifying changes nothing").isEqualTo(size);

        assertThat(node.open().store().repairReason()).contains(segment.toString(), "position " + position, "offset 3");
        assertThat(node.log.endOffset()).isEqualTo(3);
        assertThat(disk.size(node.files(".damaged").get(0))).isEqualTo(size - position);
        assertThat(node.close().open().store().repairReason()).isNotNull();
        node.store().endRepair();
        assertThat(node.close().open().store().repairReason()).isNull();
    }

    @Test
    void aLogCutAtABatchBoundaryBelowTheMarkIsRepaired() {
        node.lead(1).commit(2);
        long size = node.log.sizeInBytes();
        node.commit(1);
        disk.kill();
        cut(node.activeSegment(), size);
        assertThat(node.open().store().repairReason()).contains("up to offset 7");
    }

    @Test
    void theMarkSurvivesAPowerCutOnceItIsSynced() {
        node.lead(1).commit(2).syncMark();
        disk.crashLosingAllUnsynced();
        disk.flipBit(node.activeSegment(), disk.size(node.activeSegment()) - 1, 0);
        assertThat(node.open().store().repairReason()).isNotNull();
    }

    @Test
    void anyMissingSegmentIsRepaired() {
        for (int missing = 0; missing < 3; missing++) {
            TestLog other =
                    TestLog.on(new SimulatedDisk(1), SMALL).lead(1).commit(15).close();
            assertThat(other.segments()).hasSize(3);
            other.disk.delete(other.segments().get(missing));
            assertThat(other.open().store().repairReason())
                    .as("segment %d", missing)
                    .isNotNull();
            assertThat(other.readAll()).hasSizeLessThan(16);
        }
    }

    @Test
    void aTornTailIsDroppedWithoutRepair() {
        node.lead(1).commit(2).append(2).append(2).log.write();
        disk.kill();
        disk.flipBit(node.activeSegment(), disk.size(node.activeSegment()) - 200, 0);
        assertThat(node.verify().damage()).isEmpty();
        assertThat(node.verify().tornTail().offset()).isEqualTo(5);
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.log.endOffset()).isEqualTo(5);
    }

    @Test
    void damageThatASnapshotCoversCostsOnlyOldSegments() {
        node.lead(1).commit(20).snapshot();
        LogPosition end = node.commit(2).end();
        disk.flipBit(node.close().segments().get(1));
        assertThat(node.verify().damage()).hasSize(1);
        assertThat(node.verify().needsRepair()).isFalse();
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.end()).isEqualTo(end);
        assertThat(node.log.startOffset()).isPositive();
        assertThat(node.verify().damage()).isEmpty();
    }

    @Test
    void noFlippedBitUnderASnapshotCostsTheRecordsAfterItInTheSameSegment() {
        TestLog sound = snapshotInsideASegment(new SimulatedDisk(0)).open();
        long coveredBytes = RecordBatch.totalSize(
                sound.log.batches(0, sound.log.newestSnapshot().endOffset(), Integer.MAX_VALUE));
        for (long position = 0; position < coveredBytes; position++) {
            SimulatedDisk rotten = new SimulatedDisk(0);
            TestLog other = snapshotInsideASegment(rotten);
            rotten.flipBit(other.activeSegment(), position, (int) position % 8);
            String where = "byte " + position;
            try (ReadOnlyDirectory readOnly = ReadOnlyDirectory.open(rotten, TestLog.ROOT)) {
                assertThat(readOnly.end()).as(where).isEqualTo(sound.end());
                assertThat(readOnly.batches(readOnly.startOffset(), Long.MAX_VALUE, 1000))
                        .as(where)
                        .hasSize(3);
                assertThat(readOnly.verify().damage()).as(where).hasSize(1);
                assertThat(readOnly.verify().needsRepair()).as(where).isFalse();
            }
            assertThat(other.open().store().repairReason()).as(where).isNull();
            assertThat(other.readAll()).as(where).hasSize(3);
            assertThat(other.end()).as(where).isEqualTo(sound.end());
            assertThat(other.close().verify().damage()).as(where).isEmpty();
        }
    }

    static TestLog snapshotInsideASegment(SimulatedDisk disk) {
        TestLog node =
                TestLog.on(disk, LogOptions.DEFAULTS).lead(2).commit(2).lead(4).sync();
        node.snapshot();
        return node.lead(8).commit(2).close();
    }

    @Test
    void damageOnBothSidesOfASnapshotsEndKeepsWhatLiesBetween() {
        TestLog other = snapshotInsideASegment(new SimulatedDisk(0));
        SimulatedDisk rotten = (SimulatedDisk) other.disk;
        rotten.flipBit(other.activeSegment(), 200, 0);
        rotten.flipBit(other.activeSegment(), rotten.size(other.activeSegment()) - 1, 0);
        assertThat(other.open().store().repairCeiling()).isEqualTo(new LogPosition(11, 8));
        assertThat(other.end()).isEqualTo(new LogPosition(9, 8));
    }

    @Test
    void aDamagedSnapshotGivesWayToAnOlderOne() {
        LogPosition older = node.lead(1).commit(3).snapshot();
        Path newer = node.layout.snapshot(node.commit(3).snapshot(STATIC, 20_000));
        LogPosition end = node.commit(1).end();
        node.close();
        cut(newer, disk.size(newer) - 75);
        assertThat(node.verify().damage())
                .singleElement()
                .extracting(Damage::cause)
                .isEqualTo("the snapshot has no footer");
        assertThat(node.open().log.newestSnapshot()).isEqualTo(older);
        assertThat(node.end()).isEqualTo(end);
        assertThat(node.store().repairReason()).isNull();
    }

    @Test
    void withNoOtherCoverADamagedSnapshotIsRepairedFromTheLeader() {
        node.options = SMALL.withRetention(0, 0);
        Path only = node.layout.snapshot(node.close().open().lead(1).commit(20).snapshot());
        node.commit(1).tick().close();
        disk.flipBit(only);
        assertThat(node.open().store().repairReason()).contains(only.toString());
        assertThat(node.end()).isEqualTo(LogPosition.ZERO);
        assertThat(node.files(".damaged")).hasSizeGreaterThan(1);
    }

    @Test
    void noFlippedBitChangesAVoteOrAHistory() {
        ElectionState vote = new ElectionState(13, 2, new ReplicaKey(2, new UUID(5, 5)));
        byte[] election = QuorumStateFile.format(vote, new Membership(1, TestLog.voters(2)));
        History id = new History(new UUID(9, 9), false);
        byte[] history = HistoryFile.format(id);
        assertThat(QuorumStateFile.parse(election)).isEqualTo(vote);
        assertThat(HistoryFile.parse(history)).isEqualTo(id);
        for (int bit = 0; bit < election.length * 8; bit++) {
            assertThat(QuorumStateFile.parse(flipped(election, bit))).isIn(vote, null);
        }
        for (int bit = 0; bit < history.length * 8; bit++) {
            assertThat(HistoryFile.parse(flipped(history, bit))).isNull();
        }
    }

    private static byte[] flipped(byte[] bytes, int bit) {
        byte[] copy = bytes.clone();
        copy[bit / 8] ^= (byte) (1 << bit % 8);
        return copy;
    }

    @Test
    void kafkaMayHaveReplacedWhatTheMarkCovered() {
        byte[] mark = node.lead(1).commit(4).close().layout.readSmall(node.layout.durableMark());
        node.open().log.truncateTo(3);
        node.lead(2).sync().close().layout.replace(node.layout.durableMark(), mark);
        assertThat(node.verify().needsRepair()).as("with no sign of Kafka").isTrue();
        asIfKafkaHadRun();
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.end()).isEqualTo(new LogPosition(4, 2));
        assertThat(node.files(".index")).isEmpty();
    }

    @Test
    void rotInALogThatOnlyKafkaHasWrittenIsStillNoticed() {
        node.lead(1).commit(4).close();
        disk.delete(node.layout.durableMark());
        asIfKafkaHadRun();
        disk.flipBit(node.activeSegment(), 300, 0);
        assertThat(node.open().store().repairReason()).isNotNull();
    }

    @Test
    void damagedBootstrapRecordsStopAFirstStartAndNoOther() {
        node.close();
        disk.flipBit(node.layout.bootstrapCheckpoint(), 100, 0);
        assertThatThrownBy(node::open).hasMessageContainingAll("bootstrap.checkpoint", "format it again");
        assertThat(disk.openFiles()).isZero();
        disk.flipBit(node.layout.bootstrapCheckpoint(), 100, 0);
        node.open().lead(1).commit(1).close();
        disk.flipBit(node.layout.bootstrapCheckpoint(), 100, 0);
        assertThat(node.open().directory.bootstrapRecords()).isEmpty();
    }
}
