package dev.quorate.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.VoterSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Stops the machine at every step of random workloads, and again during the recovery that follows. */
class CrashTest {
    private static final int SEEDS = Boolean.getBoolean("quorate.long") ? 400 : 6;
    private static final int ACTIONS = 45;

    /** A node's work, and what it has promised so far. */
    private static final class Workload {
        final TestLog node;
        final SplittableRandom random;

        /** The epoch of each offset that was ever appended and not truncated; inside an installed snapshot, the snapshot's. */
        final List<Integer> epochs = new ArrayList<>();

        long durable;
        long covered;
        int savedEpoch;
        LogPosition incoming;

        Workload(SimulatedDisk disk, long seed) {
            VoterSet voters = seed % 2 == 0 ? VoterSet.EMPTY : TestLog.voters(1);
            node = new TestLog(disk, TestLog.ROOT, TestLog.SMALL.withRetention(1500, -1))
                    .format(voters)
                    .open();
            random = new SplittableRandom(seed);
        }

        void run() {
            newEpoch();
            for (int i = 0; i < ACTIONS; i++) {
                switch (random.nextInt(16)) {
                    case 0 -> newEpoch();
                    case 1 -> truncate();
                    case 2 -> covered = node.snapshot().endOffset();
                    case 3 -> install();
                    case 4, 5 -> durable = node.tick().log.endOffset();
                    case 6 -> node.log.write();
                    case 7 -> node.store().saveHistory(new History(new UUID(1, i), true));
                    case 8 -> syncBesideTheMark();
                    case 9, 10, 11 -> durable = node.sync().log.endOffset();
                    default -> append();
                }
                append();
            }
            node.close();
        }

        private void syncBesideTheMark() {
            MarkSync job = node.directory.startMarkSync();
            durable = node.sync().log.endOffset();
            if (random.nextBoolean()) {
                truncate();
            }
            job.run();
            node.directory.finishMarkSync(job);
        }

        private void append() {
            node.append(1 + random.nextInt(6));
            noteAppends();
        }

        private void noteAppends() {
            while (epochs.size() < node.log.endOffset()) {
                epochs.add(node.log.lastEpoch());
            }
        }

        private void newEpoch() {
            node.lead(savedEpoch + 1);
            savedEpoch++;
            noteAppends();
        }

        private void truncate() {
            List<RecordBatch> batches = node.readAll();
            long offset = Math.max(
                    covered, batches.get(random.nextInt(batches.size())).baseOffset());
            durable = Math.min(durable, offset);
            node.log.truncateTo(offset);
            epochs.subList((int) offset, epochs.size()).clear();
            newEpoch();
        }

        /** The leader's snapshot may end before our log does, on a prefix of ours or on one that overrules it. */
        private void install() {
            long end = random.nextLong(covered + 1, node.log.endOffset() + 10);
            boolean ours = end < epochs.size() && random.nextBoolean();
            node.enter(savedEpoch + 1);
            savedEpoch++;
            incoming = new LogPosition(end, ours ? epochs.get((int) end - 1) : savedEpoch);
            if (ours) {
                end = node.log.batches(end - 1, Long.MAX_VALUE, 0).get(0).endOffset();
                incoming = new LogPosition(end, incoming.epoch());
                durable = Math.min(durable, end);
            }
            node.install(incoming, TestLog.snapshotFile(incoming, TestLog.STATIC));
            epochs.clear();
            noteAppends();
            durable = incoming.endOffset();
            covered = durable;
            incoming = null;
        }

        void assertPromisesKept(String where) {
            assertThat(node.store().repairReason()).as(where).isNull();

            assertThat(
                            node.store().election() == null
                                    ? 0
                                    : node.store().election().epoch())
                    .as(where)
                    .isGreaterThanOrEqualTo(savedEpoch);
            if (node.end().equals(incoming)) {
                return;
            }
            assertThat(node.log.endOffset()).as(where).isGreaterThanOrEqualTo(Math.max(durable, covered));
            assertThat(node.log.startOffset())
                    .as(where)
                    .isLessThanOrEqualTo(
                            node.log.newestSnapshot() == null
                                    ? 0
                                    : node.log.newestSnapshot().endOffset());
            for (RecordBatch batch : node.readAll()) {
                if (epochs.get((int) batch.baseOffset()) != batch.epoch()) {
                    throw new AssertionError(where + ": the " + batch + " was never there");
                }
            }
        }
    }

    @Test
    void noCrashLosesAnAcknowledgedRecordOrStartsARepair() {
        int crashes = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            for (int step = 0; crashAt(seed, step); step++) {
                crashes++;
            }
        }
        assertThat(crashes).isGreaterThan(100 * SEEDS);
    }

    private static boolean crashAt(int seed, int step) {
        SimulatedDisk disk = new SimulatedDisk(seed * 1000L + step);
        SplittableRandom faults = new SplittableRandom(seed * 1000L + step);
        Workload workload = new Workload(disk, seed);
        disk.haltAfter(step);
        if (completes(workload::run)) {
            return false;
        }
        do {
            if (faults.nextInt(4) == 0) {
                disk.kill();
            } else {
                disk.crash();
            }
            disk.haltAfter(faults.nextInt(40));
        } while (!completes(workload.node::open));
        String where = "seed " + seed + ", step " + step;
        workload.assertPromisesKept(where);
        assertThat(workload.node.files(".damaged")).as(where).isEmpty();

        LogPosition recovered = workload.node.end();
        disk.crashLosingAllUnsynced();
        assertThat(workload.node.open().end())
                .as(where + ": the recovered log is durable")
                .isEqualTo(recovered);
        workload.assertPromisesKept(where);
        workload.node.close();
        assertThat(disk.openFiles()).as(where).isZero();
        return true;
    }

    @Test
    void rotInAnyFileOfAKilledNodeCostsNothingOrStartsARepair() {
        int repairs = 0;
        int runs = 50 * SEEDS;
        for (int seed = 0; seed < runs; seed++) {
            SimulatedDisk disk = new SimulatedDisk(seed);
            Workload workload = new Workload(disk, seed);
            disk.haltAfter(30 + seed % 100);
            completes(workload::run);
            disk.kill();
            List<Path> files = disk.files().stream()
                    .filter(file -> file.startsWith(workload.node.layout.folder) && disk.size(file) > 0)
                    .toList();
            Path victim = files.get(workload.random.nextInt(files.size()));
            String where = "seed " + seed + ", " + victim + ", byte " + disk.flipBit(victim);
            if (workload.node.open().store().repairReason() == null) {
                workload.assertPromisesKept(where);
            } else {
                workload.node.readAll();
                repairs++;
            }
            // Only an older snapshot, which a start does not read, may be left for the scrub.
            assertThat(workload.node.close().verify().damage())
                    .as(where)
                    .allMatch(damage -> damage.file().toString().endsWith(".checkpoint"));
        }
        assertThat(repairs).isBetween(runs / 10, runs * 9 / 10);
    }

    @Test
    void aCrashDuringRepairNeverHidesTheDamage() {
        boolean recovered = false;
        for (int step = 0; !recovered; step++) {
            SimulatedDisk disk = new SimulatedDisk(step);
            TestLog node = TestLog.on(disk, TestLog.SMALL).lead(1).commit(20).close();
            disk.flipBit(node.segments().get(1), 500, 0);
            disk.haltAfter(step);
            recovered = completes(node::open);
            disk.crash();
            assertThat(node.open().store().repairReason()).as("step %d", step).isNotNull();
            assertThat(node.store().repairCeiling()).as("step %d", step).isEqualTo(new LogPosition(41, 1));
            assertThat(node.readAll()).hasSizeBetween(7, 12);
        }
    }

    @Test
    void aCrashWhileADamagedSegmentIsSplitLosesNothing() {
        boolean recovered = false;
        for (int step = 0; !recovered; step++) {
            SimulatedDisk disk = new SimulatedDisk(step);
            TestLog node = DamageTest.snapshotInsideASegment(disk);
            disk.flipBit(node.activeSegment(), 200, 0);
            disk.haltAfter(step);
            recovered = completes(node::open);
            disk.crash();
            assertThat(node.open().store().repairReason()).as("step %d", step).isNull();
            assertThat(node.readAll()).hasSize(3);
        }
    }

    @Test
    void aCrashDuringTheFirstStartIsNoDamage() {
        boolean started = false;
        for (int step = 0; !started; step++) {
            SimulatedDisk disk = new SimulatedDisk(step);
            TestLog node = new TestLog(disk, TestLog.ROOT, TestLog.SMALL).format(VoterSet.EMPTY);
            disk.haltAfter(step);
            started = completes(node::open);
            disk.crash();
            assertThat(node.open().store().repairReason()).as("step %d", step).isNull();
        }
    }

    @Test
    void anInterruptedFormatLeavesNothingThatStartsAndCanBeRunAgain() {
        LogPosition seedId = new LogPosition(1000, 50);
        DirectoryFormatter.Seed seed = new DirectoryFormatter.Seed(
                seedId,
                TestLog.STATIC,
                5,
                new UUID(3, 3),
                writer -> writer.add(1).put((byte) 1));
        int finished = 0;
        for (int run = 0; run < 150; run++) {
            SimulatedDisk disk = new SimulatedDisk(run);
            TestLog node = new TestLog(disk, Path.of("/var/lib/data"), TestLog.SMALL);
            disk.haltAfter(run % 50);
            boolean acknowledged =
                    completes(() -> new DirectoryFormatter(disk, node.layout.root, TestLog.META).formatSeeded(seed));
            disk.crash();
            if (acknowledged || disk.exists(node.layout.metaProperties())) {
                finished++;
                assertThat(node.open().end()).isEqualTo(seedId);
                assertThat(node.store().election()).isEqualTo(ElectionState.unattached(50));
                assertThat(node.store().history()).isEqualTo(new History(new UUID(3, 3), true));
            } else {
                assertThatThrownBy(node::open).hasMessageContaining("not formatted");
                assertThat(node.format(TestLog.voters(1)).open().end()).isEqualTo(LogPosition.ZERO);
                assertThat(node.store().election()).isNull();
                assertThat(node.store().history()).isNull();
                assertThat(node.directory.bootstrapRecords()).isEqualTo(TestLog.BOOTSTRAP);
            }
        }
        assertThat(finished).isBetween(1, 120);
    }

    private static boolean completes(Runnable work) {
        try {
            work.run();
            return true;
        } catch (SimulatedDisk.Halted halted) {
            return false;
        }
    }
}
