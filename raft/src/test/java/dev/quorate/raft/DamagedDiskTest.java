package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftStore.RepairCause;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DamagedDiskTest {
    /** Nodes 1 and 2 hold an acknowledged write that node 3 lacks, and all three are down. */
    private static Quorum withLaggingThirdVoter(Quorum quorum) {
        return quorum.ledBy(1).kill(3).write("acknowledged").kill(1, 2);
    }

    private static void assertNoElectionUntilTheGoodCopyReturns(Quorum quorum) {
        int elections = quorum.checker.elections();
        quorum.start(2, 3).runFor(seconds(20));
        assertThat(quorum.checker.elections()).isEqualTo(elections);
        assertThat(quorum.node(2).status().repair()).isNotNull();
        quorum.start(1).settle();
        assertThat(quorum.nodes()).allSatisfy(node -> assertThat(node.values()).containsExactly("acknowledged"));
        assertThat(quorum.kill(1).write("without the good copy").leader().id).isNotEqualTo(1);
    }

    @Test
    void damagedVoterDoesNotElectALaggingOne() {
        assertNoElectionUntilTheGoodCopyReturns(
                withLaggingThirdVoter(Quorum.of(1, 2, 3)).damage(2, 1));
    }

    @Test
    void wipedStaticVoterDoesNotElectALaggingOne() {
        assertNoElectionUntilTheGoodCopyReturns(
                withLaggingThirdVoter(Quorum.of(1, 2, 3)).wipe(2));
    }

    @Test
    void wipedDynamicVoterDoesNotElectALaggingOne() {
        assertNoElectionUntilTheGoodCopyReturns(
                withLaggingThirdVoter(Quorum.dynamic(1, 2, 3)).wipe(2));
    }

    @Test
    void voterWithoutItsElectionStateAbstainsUntilItHasCaughtUp() {
        assertNoElectionUntilTheGoodCopyReturns(
                withLaggingThirdVoter(Quorum.of(1, 2, 3)).loseElectionState(2));
    }

    @Test
    void repairOutlastsARestart() {
        var quorum = withLaggingThirdVoter(Quorum.of(1, 2, 3)).wipe(2);
        assertNoElectionUntilTheGoodCopyReturns(quorum.start(2, 3).runFor(100).kill(2, 3));
    }

    @Test
    void repairReachesTheLeadersLogEndAndNotJustItsHighWatermark() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).syncMs = 2000;
        for (int i = 0; i < 10; i++) {
            quorum.propose(1, "uncommitted " + i);
        }
        quorum.runFor(100).damage(2, 0).start(2);
        quorum.runUntil(() -> quorum.node(2).status().repair() == null);
        assertThat(quorum.node(2).log.syncedOffset())
                .isEqualTo(quorum.node(1).log.endOffset());
    }

    @Test
    void wipedVoterDoesNotHelpADeposedLeaderCommit() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).freeze();
        quorum.runFor(seconds(1)).write("acknowledged").wipe(3).isolate(2).start(3);
        quorum.node(1).thaw();
        quorum.propose(1, "stale");
        quorum.runFor(seconds(10)).heal().settle();
        assertThat(quorum.checker.committedValues()).containsExactly("acknowledged");
    }

    @Test
    void wipedVoterRejoinsWithoutAnElectionWhenAllOthersAnswer() {
        var quorum = Quorum.of(1, 2, 3, 4, 5).ledBy(1);
        var before = quorum.leadership();

        assertThat(quorum.wipe(5).start(5).settle().leadership()).isEqualTo(before);
    }

    @Test
    void aRefusedConnectionIsNoProofThatACandidateIsDead() {
        var quorum = Quorum.of(1, 2, 3, 4, 5).ledBy(1);
        int epoch = quorum.leadership().epoch();

        quorum.kill(4).wipe(5).start(5).runFor(seconds(2));

        assertThat(quorum.settle().leadership().epoch()).isGreaterThan(epoch + 2);
    }

    @Test
    void wipedVoterSkipsTheEpochInWhichAnUnreachableOneMayHoldItsVote() {
        var quorum = Quorum.of(1, 2, 3, 4, 5).ledBy(1);
        int epoch = quorum.leadership().epoch();
        quorum.isolate(4).wipe(5).start(5).runFor(100);
        quorum.runUntil(() -> quorum.node(5).status().repair() == null);
        assertThat(quorum.node(5).store.election()).isEqualTo(ElectionState.unattached(epoch + 2));
        assertThat(quorum.runFor(seconds(2)).write("a").leadership().epoch()).isGreaterThan(epoch + 2);
    }

    @Test
    void wipedLeaderIsReplacedAndRepaired() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").wipe(1).start(1).settle();
        assertThat(quorum.node(1).values()).containsExactly("a");
    }

    @Test
    void damagedLoneVoterWaitsForTheOperator() {
        var quorum = Quorum.of(1).ledBy(1).write("a").damage(1, 1).start(1).runFor(seconds(30));
        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.node(1).status().repair()).isEqualTo("a batch is damaged");
    }

    @Test
    void observerNeedsNoRepairAndNewControllerShowsNone() {
        var quorum = Quorum.dynamic(1).ledBy(1).write("a");
        quorum.add(101, Participation.OBSERVER);
        assertThat(quorum.settle().damage(101, 0).start(101).node(101).store.repairReason())
                .isNull();
        var controller = quorum.add(2, Participation.CONTROLLER);
        quorum.runUntil(() -> {
            assertThat(controller.status().repair()).isNull();
            return controller.isIntact();
        });
    }

    @ParameterizedTest
    @EnumSource(RepairCause.class)
    void theStoredCauseAndNotItsWordsDecidesWhetherANonVoterShowsItsRepair(RepairCause cause) {
        var quorum = Quorum.dynamic(1).ledBy(1);
        var controller = quorum.add(2, Participation.CONTROLLER);
        controller.crash();
        controller.store.beginRepair(cause, "any words");
        controller.start();
        assertThat(controller.status().repair()).isEqualTo(cause == RepairCause.DATA_LOSS ? "any words" : null);
    }

    @Test
    void firstStartSurvivesACrashAtEveryStep() {
        for (int ms = 0; ms < 25; ms++) {
            for (int[] victims : List.of(new int[] {1}, new int[] {2}, new int[] {1, 2}, new int[] {1, 2, 3})) {
                var quorum = Quorum.of(1, 2, 3)
                        .start(1, 2, 3)
                        .runFor(ms)
                        .kill(victims)
                        .runFor(ms % 3 * 400L);
                quorum.start(victims).settle().write("a").settle();
                assertThat(quorum.nodes())
                        .extracting(node -> node.status().historyId())
                        .containsOnly(historyOf(quorum));
            }
        }
    }

    @Test
    void twoBlankNodesFoundNothingBesideASurvivorThatTheyCanReach() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").wipe(2).wipe(3).kill(1);
        quorum.start(1, 2, 3).runFor(seconds(30));
        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.node(1).values()).containsExactly("a");
    }

    @Test
    void survivorWithoutAHistoryIdStopsRatherThanTruncateACommit() {
        var quorum = Quorum.of(1, 2, 3)
                .ledBy(1)
                .write("a", "b")
                .compact(1)
                .wipe(2)
                .wipe(3)
                .kill(1);
        quorum.node(1).store.saveHistory(null);
        quorum.checker.suspended = true;
        quorum.node(2).store.consented = true;
        quorum.start(2, 3).settle().kill(2, 3);
        List.of(2, 3).forEach(id -> quorum.node(id).store.election = ElectionState.unattached(60_000));
        quorum.start(2, 3).settle();
        quorum.start(1).runFor(seconds(5));
        assertThat(quorum.node(1).fatal).contains("was committed", "storage recover");
        assertThat(quorum.node(1).values()).containsExactly("a", "b");
    }

    @Test
    void leaderThatLostItsHistoryIdLearnsItFromAFollower() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var id = historyOf(quorum);
        quorum.kill(2).write("a").kill(1, 3).node(1).store.saveHistory(null);
        assertThat(quorum.start(1, 2).settle().leader().id).isEqualTo(1);
        assertThat(historyOf(quorum)).isEqualTo(id);
    }

    @Test
    void logWithoutAHistoryIdGetsOneOnceEveryVoterHasSaidThatItHasNone() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var observer = quorum.add(101, Participation.OBSERVER);
        quorum.write("a").settle().kill(1, 2, 3);
        List.of(1, 2, 3).forEach(id -> quorum.node(id).store.saveHistory(null));
        assertThat(quorum.start(1, 2).settle().leader().status().historyId()).isNull();
        quorum.start(3).settle().write("b").settle();
        assertThat(quorum.nodes()).extracting(node -> node.status().historyId()).containsOnly(historyOf(quorum));
        assertThat(observer.values()).containsExactly("a", "b");
    }

    @Test
    void nodeFormattedStandaloneBesideALiveQuorumJoinsItInsteadOfLeading() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a");
        var newKey = new ReplicaKey(3, new UUID(2, 3));
        var alone = new VoterSet(List.of(new Voter(newKey, List.of(TestNode.endpointOf(3)), VersionRange.SUPPORTED)));
        quorum.wipe(3, newKey, alone).start(3).settle();
        assertThat(quorum.node(3).status().state()).isEqualTo(RaftStatus.State.OBSERVER);
        assertThat(quorum.node(3).values()).containsExactly("a");
    }

    @Test
    void senderInfoSurvivesItsEncoding() {
        var known = new KnownVoters(List.of(List.of(1, 2, 3), List.of(1, 2)), List.of(3));
        var controller = new ControllerInfo(
                2, -7, 12, true, new LogPosition(9, 8), true, List.of(1, 2), known, List.of(5L, -6L));
        var senderInfo = new SenderInfo(new UUID(-1, 2), SenderInfo.DiskState.LOST_VOTE, controller);

        var codec = new ControllerInfoCodec();
        assertThat(SenderInfo.fromBytes(senderInfo.toBytes(), codec.read(codec.write(controller))))
                .isEqualTo(senderInfo);
        assertThat(SenderInfo.fromBytes(SenderInfo.ABSENT.toBytes(), null)).isEqualTo(SenderInfo.ABSENT);
        assertThat(SenderInfo.fromBytes(new byte[] {-1, 2}, codec.read(new byte[] {1, 2, 3})))
                .isEqualTo(SenderInfo.ABSENT);
    }

    private static UUID historyOf(Quorum quorum) {
        return Objects.requireNonNull(quorum.leader().status().historyId());
    }
}
