package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.LogPosition;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** What the mark remembers: the commits, and how far a damaged log once went. */
class DurableMarkTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node = TestLog.on(disk, LogOptions.DEFAULTS);

    @Test
    void aCommitTravelsWithTheNextWriteAndOutlivesAKill() {
        node.lead(1).commit(2);
        long syncs = disk.syncs();
        node.log.noteCommitted(5);
        node.commit(1);
        assertThat(disk.syncs() - syncs).isEqualTo(1);
        disk.kill();
        assertThat(node.open().log.rememberedCommit()).isEqualTo(5);
    }

    @Test
    void theLastCommitOutlivesAPowerCutOnceTheMarkIsSynced() {
        node.lead(1).commit(2).syncMark().log.noteCommitted(5);
        assertThat(node.syncMark().directory.needsMarkSync()).isFalse();
        disk.crashLosingAllUnsynced();
        assertThat(node.open().close().open().log.rememberedCommit()).isEqualTo(5);
    }

    @Test
    void commitsAreRememberedOnlyAsFarAsTheLogHoldsThem() {
        node.lead(1).commit(2).append(2).log.noteCommitted(7);
        node.syncMark();
        disk.crashLosingAllUnsynced();
        assertThat(node.open().log.rememberedCommit()).isEqualTo(5);
        disk.flipBit(node.close().activeSegment(), disk.size(node.activeSegment()) - 1, 0);
        assertThat(node.open().log.rememberedCommit()).isEqualTo(3);
    }

    @Test
    void anOldSegmentWithOtherRecordsDoesNotPassForCommitted() {
        byte[] old = node.lead(1).commit(3).layout.readSmall(node.activeSegment());
        node.log.truncateTo(3);
        node.lead(2).commit(3).log.noteCommitted(10);
        node.close().layout.replace(node.activeSegment(), old);
        assertThat(node.open().log.rememberedCommit()).isZero();
    }

    @Test
    void theLogNamesTheRuleWhenAskedToDropACommit() {
        node.lead(1).commit(2).log.noteCommitted(5);
        assertThatThrownBy(() -> node.log.truncateTo(3)).hasMessageContaining("committed records are never truncated");
        LogPosition behind = new LogPosition(3, 1);
        assertThatThrownBy(() -> node.install(behind, TestLog.snapshotFile(behind, TestLog.STATIC)))
                .hasMessageContaining("never takes back a commit");
        assertThat(node.close().open().log.endOffset()).isEqualTo(5);
    }

    @Test
    void theCeilingCountsSoundBatchesThatAPowerCutKeptFromTheMark() {
        LogPosition end = node.lead(1).commit(3).syncMark().lead(2).commit(2).end();
        disk.crashLosingAllUnsynced();
        disk.flipBit(node.activeSegment(), 200, 0);
        assertThat(node.open().store().repairCeiling()).isEqualTo(end);
    }

    @Test
    void furtherDamageNeverLowersTheCeiling() {
        LogPosition first = node.lead(1).commit(5).end();
        disk.flipBit(node.close().activeSegment(), 400, 0);
        disk.flipBit(node.open().close().activeSegment(), 150, 0);
        assertThat(node.open().store().repairCeiling()).isEqualTo(first);

        LogPosition later = node.lead(2).sync().end();
        disk.flipBit(node.close().activeSegment(), 70, 0);
        assertThat(node.open().store().repairCeiling()).isEqualTo(later);
        node.store().endRepair();
        assertThat(node.store().repairCeiling()).isNull();
    }

    @Test
    void anUnknownCeilingStaysUnknown() {
        disk.delete(node.lead(1).commit(5).close().layout.durableMark());
        assertThat(node.open().store().repairReason()).contains("quorate-durable-mark");
        disk.flipBit(node.close().activeSegment(), 150, 0);
        assertThat(node.open().store().repairReason()).contains(".log");
        assertThat(node.store().repairCeiling()).isNull();
    }

    @Test
    void theCeilingIsUnknownIfTheNewestSlotMayBeTheDamagedOne() {
        disk.flipBit(node.lead(1).commit(5).close().layout.durableMark(), 9, 1);
        disk.flipBit(node.activeSegment(), 150, 0);
        assertThat(node.open().store().repairCeiling()).isNull();
    }

    @Test
    void noFlippedBitChangesACeilingAndAMarkerOfFormatOneHasNone() {
        LogPosition ceiling = new LogPosition(1234, 56);
        byte[] marker = new RepairMarker("why", ceiling).format();
        for (int bit = 0; bit < marker.length * 8; bit++) {
            byte[] flipped = marker.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            assertThat(RepairMarker.parse(flipped).ceiling()).isIn(ceiling, null);
        }
        assertThat(RepairMarker.parse("why\n".getBytes(StandardCharsets.UTF_8)))
                .isEqualTo(new RepairMarker("why", null));
    }
}
