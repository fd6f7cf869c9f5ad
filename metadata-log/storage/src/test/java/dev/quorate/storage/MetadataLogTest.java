package dev.quorate.storage;

import static dev.quorate.storage.TestLog.SMALL;
import static dev.quorate.storage.TestLog.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ControlRecord;
import dev.quorate.raft.CorruptDataException;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.LoggedControl;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MetadataLogTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node = TestLog.on(disk, SMALL);

    @Test
    void everyOffsetReadsAlikeFromMemoryAndFromDisk() {
        node.options = SMALL.withSegments(40_000, Long.MAX_VALUE).withTailBytes(1 << 20);
        node.close().open().lead(1).commit(200).lead(3).commit(200);
        List<ByteBuffer> fromMemory = new ArrayList<>();
        for (long offset = 0; offset <= node.log.endOffset(); offset++) {
            fromMemory.add(node.log.read(offset, 1));
        }
        node.close().open();
        assertThat(node.segments()).hasSizeGreaterThan(1);
        for (int offset = 0; offset < fromMemory.size(); offset++) {
            assertThat(node.log.read(offset, 1)).as("offset %d", offset).isEqualTo(fromMemory.get(offset));
        }
        assertThat(node.readAll()).hasSize(402);
    }

    @Test
    void readsHonourTheirLimitsButAlwaysYieldABatch() {
        node.lead(1).append(2).append(2).append(2);
        int two = node.log.read(1, 1).remaining() + node.log.read(3, 1).remaining();
        assertThat(RecordBatch.split(node.log.read(2, two)))
                .extracting(RecordBatch::baseOffset)
                .containsExactly(1L, 3L);
        assertThat(RecordBatch.split(node.log.read(2, two - 1))).hasSize(1);
        assertThat(node.log.batches(1, 6, 10_000))
                .extracting(RecordBatch::endOffset)
                .containsExactly(3L, 5L);
    }

    @Test
    void aGroupCostsOneSyncHoweverManyBatchesItHolds() {
        node.lead(1).sync();
        long before = disk.syncs();
        node.append(1).append(1).append(1).sync().sync();
        assertThat(disk.syncs() - before).isEqualTo(1);
    }

    @Test
    void aGroupOfLargeAndSmallBatchesIsWrittenInOrder() {
        node.lead(1)
                .append(1)
                .append(3000)
                .append(900)
                .append(900)
                .append(1)
                .sync()
                .close()
                .open();
        assertThat(node.readAll()).hasSize(6);
    }

    @Test
    void whatArrivesDuringASyncIsTheNextGroup() {
        SyncJob first = node.lead(1).log.startSync();
        node.append(2);
        assertThat(node.log.startSync()).isNull();
        first.run();
        node.log.finishSync(first);
        assertThat(first.endOffset()).isEqualTo(1);
        assertThat(node.log.startSync().endOffset()).isEqualTo(3);
    }

    @Test
    void aSyncBegunBeforeATruncationProvesNothing() {
        node.lead(1).commit(20).append(2);
        SyncJob stale = node.log.startSync();
        node.log.truncateTo(3);
        stale.run();
        node.log.finishSync(stale);
        assertThat(stale.generation()).isNotEqualTo(node.log.generation());
        SyncJob owed = node.log.startSync();
        assertThat(owed.endOffset()).isEqualTo(3);

        disk.kill();
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.end()).isEqualTo(new LogPosition(3, 1));
    }

    @Test
    void truncationDropsWholeBatchesAndLeavesSentBytesAlone() {
        node.lead(1).commit(2).lead(2).append(4);
        ByteBuffer sent = node.log.read(6, 1000);
        byte[] before = bytes(sent);
        node.log.truncateTo(8);
        assertThat(node.end()).isEqualTo(new LogPosition(6, 2));
        node.log.truncateTo(4);
        assertThat(node.end()).isEqualTo(new LogPosition(3, 1));
        node.lead(3).commit(1).append(4);
        assertThat(node.log.read(6, 1000)).isNotEqualTo(sent);
        assertThat(bytes(sent)).isEqualTo(before);
    }

    @Test
    void epochsEndWhereTheNextBegins() {
        node.lead(2).commit(2).lead(5).commit(1);
        for (int pass = 0; pass < 2; pass++) {
            assertThat(node.log.endOfEpoch(1)).isEqualTo(LogPosition.ZERO);
            assertThat(node.log.endOfEpoch(2)).isEqualTo(new LogPosition(5, 2));
            assertThat(node.log.endOfEpoch(4)).isEqualTo(new LogPosition(5, 2));
            assertThat(node.log.endOfEpoch(9)).isEqualTo(new LogPosition(8, 5));
            node.close().open();
        }
    }

    @Test
    void aFollowerTakesBatchesUpToItsLeadersEpoch() {
        ByteBuffer fetched = TestLog.on(new SimulatedDisk(2), SMALL)
                .lead(1)
                .append(2)
                .lead(2)
                .append(2)
                .log
                .read(0, 10_000);
        assertThat(node.enter(1).log.appendAsFollower(1, fetched)).hasSize(2);
        assertThat(node.end()).isEqualTo(new LogPosition(3, 1));
        assertThatThrownBy(() -> node.log.appendAsFollower(2, fetched)).isInstanceOf(CorruptDataException.class);
    }

    @Test
    void noFlippedBitOnTheWireGetsIntoTheLog() {
        TestLog leader =
                TestLog.on(new SimulatedDisk(2), SMALL).lead(3).append(2).append(1);
        byte[] sound = bytes(leader.log.read(0, 10_000));
        node.enter(3).log.appendAsFollower(3, leader.log.read(0, 1));
        int start = leader.log.read(0, 1).remaining();
        for (int bit = start * 8; bit < sound.length * 8; bit++) {
            byte[] flipped = sound.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            try {
                node.log.appendAsFollower(3, ByteBuffer.wrap(flipped, start, flipped.length - start));
                assertThat(node.log.endOffset()).as("bit %d", bit).isLessThan(leader.log.endOffset());
                byte[] held = bytes(node.log.read(0, 10_000));
                assertThat(held).isEqualTo(Arrays.copyOf(sound, held.length));
                node.log.truncateTo(1);
            } catch (CorruptDataException e) {
                assertThat(node.log.endOffset()).isEqualTo(1);
            }
        }
    }

    @Test
    void voterSetsAreFoundAgainAndUndoneByTruncation() {
        TestLog dynamic = new TestLog(new SimulatedDisk(3), TestLog.ROOT, SMALL)
                .format(TestLog.voters(1))
                .open();
        ControlRecord two = new ControlRecord.Voters(TestLog.voters(2));
        dynamic.lead(1).commit(1).log.appendControl(1, 0, List.of(two));
        dynamic.commit(10).close().open();
        assertThat(dynamic.log.membershipRecords())
                .containsExactly(
                        new LoggedControl(-1, new ControlRecord.KRaftVersion(1)),
                        new LoggedControl(-1, new ControlRecord.Voters(TestLog.voters(1))),
                        new LoggedControl(3, two));
        assertThat(dynamic.log.newestSnapshot()).isNull();
        dynamic.log.truncateTo(3);
        assertThat(dynamic.log.membershipRecords()).hasSize(2);
    }

    @Test
    void aBusyLogIsPaddedAndAQuietOneIsExact() {
        node.options = LogOptions.DEFAULTS;
        node.close().open().lead(1).commit(100);
        assertThat(disk.size(node.activeSegment())).isGreaterThan(node.log.sizeInBytes());
        assertThat(node.verify().damage()).isEmpty();
        assertThat(node.verify().tornTail()).isNull();
        node.tick().tick();
        assertThat(disk.size(node.activeSegment())).isEqualTo(node.log.sizeInBytes());

        node.commit(100).close();
        assertThat(disk.size(node.activeSegment())).isEqualTo(node.log.sizeInBytes());
    }

    @Test
    void paddingIsNotTakenForDamageAfterAPowerCut() {
        node.options = LogOptions.DEFAULTS;
        node.close().open().lead(1).commit(100).tick();
        disk.crash();
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.readAll()).hasSize(101);
    }

    @Test
    void aSegmentRollsByAge() {
        node.options = LogOptions.DEFAULTS.withSegments(1 << 20, 2000);
        node.close().open().lead(1).commit(1).tick().tick();
        assertThat(node.segments()).hasSize(1);
        node.tick().tick().tick();
        assertThat(node.segments()).hasSize(2);
    }

    @Test
    void aWriteThatFindsTheDiskFullSucceedsOnceThereIsRoom() {
        node.lead(1).commit(1).append(2).append(2);
        disk.fillLeaving(150);
        assertThatThrownBy(node::sync)
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.kind()).isEqualTo(StorageException.Kind.FULL));
        disk.makeRoom();
        node.sync();
        disk.crashLosingAllUnsynced();
        assertThat(node.open().readAll()).hasSize(4);
    }

    @Test
    void whatAFailedSyncLeftInTheCacheIsMadeDurableByTheNextStart() {
        node.lead(1).commit(1).append(2);
        disk.failNextSync();
        assertThatThrownBy(node::sync).isInstanceOf(StorageException.class);
        disk.kill();
        assertThat(node.open().log.endOffset()).isEqualTo(5);
        disk.crashLosingAllUnsynced();
        assertThat(node.open().log.endOffset()).isEqualTo(5);
        assertThat(node.store().repairReason()).isNull();
    }
}
