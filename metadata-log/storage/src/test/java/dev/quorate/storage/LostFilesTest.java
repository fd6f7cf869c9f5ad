package dev.quorate.storage;

import static dev.quorate.storage.TestLog.SMALL;
import static dev.quorate.storage.TestLog.STATIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.ElectionState;
import dev.quorate.raft.History;
import dev.quorate.raft.KnownVoters;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftStore.RepairCause;
import dev.quorate.raft.ReplicaKey;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a start makes of whole files that were deleted, emptied, or written by stock Kafka. */
class LostFilesTest {
    private static final History HISTORY = new History(new UUID(4, 4), true);
    private static final ElectionState VOTE = new ElectionState(5, ReplicaKey.NO_ID, ReplicaKey.of(2));

    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final TestLog node = TestLog.on(disk, SMALL);

    private static TestLog voter() {
        TestLog node = TestLog.on(new SimulatedDisk(0), SMALL).lead(1).commit(3);
        node.snapshot();
        node.commit(6).store().saveHistory(HISTORY);
        node.store().saveElection(VOTE, STATIC);
        return node.close();
    }

    private void put(String name, String content) {
        node.layout.replace(node.layout.folder.resolve(name), content.getBytes(StandardCharsets.UTF_8));
    }

    private void kafkaRuns(int epoch, int votedId) {
        put("00000000000000000000.index", "");
        put(
                "quorum-state",
                "{\"leaderId\":-1,\"leaderEpoch\":" + epoch + ",\"votedId\":" + votedId + ",\"data_version\":0}");
    }

    @Test
    void anyFilesDeletedOrEmptiedCostNothingOrStartARepairThatVerifyForetells() {
        TestLog sound = voter().open();
        List<Path> files = sound.files("");
        assertThat(files).hasSize(7);
        int combinations = (int) Math.pow(3, files.size());
        for (int combination = 0; combination < combinations; combination++) {
            TestLog harmed = voter();
            StringBuilder where = new StringBuilder();
            int fates = combination;
            for (Path file : files) {
                if (fates % 3 == 1) {
                    harmed.disk.delete(file);
                    where.append(" deleted ").append(file.getFileName());
                } else if (fates % 3 == 2) {
                    harmed.layout.writeSynced(file, new byte[0]);
                    where.append(" emptied ").append(file.getFileName());
                }
                fates /= 3;
            }
            if (!harmed.files("").isEmpty()) {
                assertWholeOrInRepair(harmed, sound.end(), where.toString());
            }
        }
    }

    private static void assertWholeOrInRepair(TestLog harmed, LogPosition end, String where) {
        Verification foretold = harmed.verify();
        boolean repairs = harmed.open().store().repairReason() != null;
        assertThat(foretold.needsRepair()).as(where).isEqualTo(repairs);
        if (repairs) {
            assertThat(foretold.damage()).as(where).isNotEmpty();
            assertThat(harmed.store().repairCeiling()).as(where).isIn(end, null);
            assertThat(harmed.store().election()).as(where).isIn(VOTE, null);
        } else {
            assertThat(harmed.end()).as(where).isEqualTo(end);
            assertThat(harmed.store().election()).as(where).isEqualTo(VOTE);
            assertThat(harmed.store().history()).as(where).isEqualTo(HISTORY);
        }
    }

    @Test
    void quorumStateMayBeDeletedBeforeEveryStart() {
        node.lead(1).commit(1).store().saveElection(VOTE, STATIC);
        for (int start = 0; start < 2; start++) {
            disk.kill();
            disk.delete(node.layout.quorumState());
            assertThat(node.verify().damage()).isEmpty();
            assertThat(node.open().store().repairReason()).isNull();
            assertThat(node.store().election()).isEqualTo(VOTE);
            assertThat(QuorumStateFile.parse(node.layout.readSmall(node.layout.quorumState())))
                    .isEqualTo(VOTE);
        }
    }

    @Test
    void aVoteCostsOneSyncAndOutlivesAPowerCut() {
        node.enter(1);
        long before = disk.syncs();
        node.store().saveElection(VOTE, STATIC);
        assertThat(disk.syncs() - before).isEqualTo(1);
        disk.crashLosingAllUnsynced();
        assertThat(node.open().store().election()).isEqualTo(VOTE);
    }

    @Test
    void aTornCopyOfAVoteDoesNotPassForKafkas() {
        node.enter(1).store().saveElection(VOTE, STATIC);
        Path file = node.close().layout.quorumState();
        String torn = new String(node.layout.readSmall(file), StandardCharsets.UTF_8)
                .replace("Epoch\":", "Epoch\":9")
                .replace("Checksum", "Checksm");
        node.layout.replace(file, torn.getBytes(StandardCharsets.UTF_8));
        assertThat(node.open().store().election()).isEqualTo(VOTE);
    }

    @Test
    void aVoteIsNeverTornIntoKafkasFile() {
        node.lead(1).commit(1).close();
        kafkaRuns(19, -1);
        var next = ElectionState.unattached(20);
        node.open().store().saveElection(next, STATIC);
        disk.crashLosingAllUnsynced();
        assertThat(QuorumStateFile.parse(node.layout.readSmall(node.layout.quorumState())))
                .isEqualTo(next);
    }

    @Test
    void kafkasCopyOfAVoteIsDurableAfterTheMarksSync() {
        node.enter(1).store().saveElection(VOTE, STATIC);
        node.syncMark();
        disk.crashLosingAllUnsynced();
        assertThat(QuorumStateFile.parse(node.layout.readSmall(node.layout.quorumState())))
                .isEqualTo(VOTE);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void rotInOneSlotCostsNoVote(int slot) {
        node.enter(1).store().saveElection(VOTE, STATIC);
        disk.delete(node.close().layout.quorumState());
        disk.flipBit(node.layout.stateSlots(), slot * 4096L + 30, 0);
        assertThat(node.open().store().election()).isEqualTo(VOTE);
    }

    @Test
    void aFullDiskStillTakesVotesAHistoryAndARepair() {
        disk.fillLeaving(0);
        node.store().saveElection(VOTE, STATIC);
        node.store().saveHistory(HISTORY);
        node.store().beginRepair(RepairCause.DATA_LOSS, "why");
        disk.crashLosingAllUnsynced();
        disk.makeRoom();
        assertThat(node.open().store().election()).isEqualTo(VOTE);
        assertThat(node.store().history()).isEqualTo(HISTORY);
        assertThat(node.store().repairReason()).isEqualTo("why");
    }

    @Test
    void copiesThatAFullDiskHeldBackAreWrittenOnceThereIsRoom() {
        disk.fillLeaving(0);
        node.store().saveElection(VOTE, STATIC);
        node.directory.retryStateFiles();
        assertThat(disk.exists(node.layout.quorumState())).isFalse();
        disk.makeRoom();
        node.directory.retryStateFiles();
        assertThat(QuorumStateFile.parse(node.layout.readSmall(node.layout.quorumState())))
                .isEqualTo(VOTE);
    }

    @Test
    void theLaterOfKafkasElectionStateAndOursWins() {
        node.lead(1).commit(1).store().saveElection(VOTE, STATIC);
        node.close();
        kafkaRuns(5, -1);
        assertThat(node.open().close().store().election()).isEqualTo(VOTE);
        kafkaRuns(6, 3);
        ElectionState kafkas = new ElectionState(6, ReplicaKey.NO_ID, ReplicaKey.of(3));
        assertThat(node.open().close().store().election()).isEqualTo(kafkas);
        disk.delete(node.layout.quorumState());
        assertThat(node.open().store().election()).isEqualTo(kafkas);
        assertThat(node.store().repairReason()).isNull();
    }

    @Test
    void knownVotersOutliveAPowerCutButNotARunOfKafka() {
        KnownVoters known = new KnownVoters(List.of(List.of(1, 2, 3)), List.of(3));
        node.lead(1).commit(1).store().saveKnownVoters(known);
        disk.crashLosingAllUnsynced();
        assertThat(node.open().close().open().close().store().knownVoters()).isEqualTo(known);
        kafkaRuns(1, 1);
        assertThat(node.open().store().knownVoters()).isEqualTo(KnownVoters.NONE);
    }

    @Test
    void aForgottenElectionStaysForgotten() {
        node.enter(3).syncMark().store().forgetElection();
        disk.crashLosingAllUnsynced();
        assertThat(node.open().store().election()).isNull();
        assertThat(node.store().repairReason()).isNull();
    }

    @Test
    void ourElectionStateIsStaleIfKafkaHasRunAndItsOwnIsGone() {
        node.lead(1).commit(1).close();
        kafkaRuns(6, 3);
        disk.delete(node.layout.quorumState());
        assertThat(node.open().store().election()).isNull();
        assertThat(node.store().repairReason()).contains("quorum-state");
    }

    @Test
    void anElectionStateOlderThanTheLogCountsAsLost() {
        byte[] old = node.lead(1).commit(1).layout.readSmall(node.layout.stateSlots());
        LogPosition end = node.lead(2).commit(1).end();
        node.close().layout.replace(node.layout.stateSlots(), old);
        disk.delete(node.layout.quorumState());
        assertThat(node.open().store().election()).isNull();
        assertThat(node.store().repairCeiling()).isEqualTo(end);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void kafkasOwnFilesShowThatItsSegmentIsLost(boolean deleted) {
        Path segment = node.lead(1).commit(1).close().activeSegment();
        List.of(node.layout.durableMark(), node.layout.stateSlots()).forEach(disk::delete);
        kafkaRuns(1, 1);
        put("leader-epoch-checkpoint", "0\n1\n1 0\n");
        assertThat(node.verify().needsRepair()).isFalse();
        if (deleted) {
            disk.delete(segment);
        } else {
            node.layout.writeSynced(segment, new byte[0]);
        }
        assertThat(node.open().store().repairReason()).contains("Kafka");
        assertThat(node.store().repairCeiling()).isNull();
    }

    @Test
    void aDamagedSlotOfTheMarkAloneCausesNoRepair() {
        node.lead(1).commit(3).close();
        disk.flipBit(node.layout.durableMark(), 9, 1);
        assertThat(node.open().store().repairReason()).isNull();
    }

    @Test
    void deletingTheMarkerDoesNotEndARepair() {
        LogPosition end = node.lead(1).commit(3).end();
        disk.delete(node.close().activeSegment());
        disk.delete(node.open().close().layout.repairMarker());
        assertThat(node.open().store().repairCeiling()).isEqualTo(end);
        assertThat(disk.exists(node.layout.repairMarker())).isTrue();
    }
}
