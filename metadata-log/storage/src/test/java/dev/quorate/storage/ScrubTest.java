package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.LogPosition;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a running node does about rot. */
class ScrubTest {
    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node =
            TestLog.on(disk, TestLog.SMALL.withScrubIntervalMs(1000)).lead(1).commit(20);

    private boolean findsDamage() {
        for (int i = 0; i < 20 && !node.log.needsSnapshot(Long.MAX_VALUE); i++) {
            node.tick();
        }
        return node.log.needsSnapshot(Long.MAX_VALUE);
    }

    private void assertHealedBySnapshot() {
        node.tick();
        assertThat(node.log.needsSnapshot(node.log.endOffset())).isTrue();
        LogPosition end = node.snapshot();
        node.tick();
        assertThat(findsDamage()).isFalse();
        assertThat(node.verify().damage()).isEmpty();
        disk.crash();
        assertThat(node.open().store().repairReason()).isNull();
        assertThat(node.end()).isEqualTo(end);
    }

    @Test
    void aSoundLogRaisesNoAlarmThroughTruncations() {
        for (int epoch = 2; epoch < 30; epoch++) {
            List<Runnable> background = new ArrayList<>();
            node.wallMs += 1000;
            node.log.maintain(node.wallMs, background::add);
            node.log.truncateTo(3);
            node.lead(epoch).commit(8);
            background.forEach(Runnable::run);
        }
        assertThat(findsDamage()).isFalse();
        assertThat(node.files(".damaged")).isEmpty();
    }

    @Test
    void rotInASealedSegmentIsHealed() {
        disk.flipBit(node.segments().get(1));
        assertThat(findsDamage()).isTrue();
        assertThat(node.log.needsSnapshot(5))
                .as("a snapshot below the damage would not help")
                .isFalse();
        assertHealedBySnapshot();
        assertThat(node.files(".damaged")).hasSize(1);
    }

    @Test
    void rotInTheActiveSegmentIsHealed() {
        node.tick().commit(1);
        disk.flipBit(node.activeSegment(), BatchFormat.EPOCH + 3, 1);
        assertThat(findsDamage()).isTrue();
        assertHealedBySnapshot();
    }

    @Test
    void aRottenSnapshotIsWithheldAndWrittenAgain() {
        LogPosition id = node.snapshot();
        disk.flipBit(node.layout.snapshot(id));
        assertThat(findsDamage()).isTrue();
        assertThat(node.log.readSnapshot(id, 0, 100)).isNull();
        assertHealedBySnapshot();
    }

    @Test
    void aSnapshotIsCheckedAsSoonAsItIsServed() {
        node.options = TestLog.SMALL;
        LogPosition id = node.close().open().snapshot();
        disk.flipBit(node.layout.snapshot(id));
        assertThat(findsDamage()).isFalse();
        node.log.readSnapshot(id, 0, 100);
        assertThat(findsDamage()).isTrue();
    }

    @Test
    void rottenBatchesAreNeverServed() {
        disk.flipBit(node.segments().get(0), 30, 0);
        assertThat(node.log.read(0, 1000).remaining()).isZero();
        assertThatThrownBy(() -> node.log.batches(0, 10, 1000)).hasMessageContaining("position 0, offset 0");
        assertHealedBySnapshot();
    }

    @Test
    void damageThatNoSnapshotCoversInTimeLeadsToRepair() {
        disk.flipBit(node.segments().get(1));
        assertThat(findsDamage()).isTrue();
        assertThatThrownBy(() -> {
                    for (int ms = 0; ms <= 30_000; ms += MetadataLog.MAINTENANCE_INTERVAL_MS) {
                        node.tick();
                    }
                })
                .isInstanceOfSatisfying(
                        StorageException.class, e -> assertThat(e.kind()).isEqualTo(StorageException.Kind.DAMAGED));
        node.directory.abandon();
        assertThat(node.open().store().repairReason()).isNotNull();
    }
}
