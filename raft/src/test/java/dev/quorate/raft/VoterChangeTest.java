package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Verdict;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class VoterChangeTest {
    @Test
    void quorumGrowsFromOneToFiveAndShrinksPastItsLeader() {
        var quorum = Quorum.dynamic(1).ledBy(1);
        for (int id = 2; id <= 5; id++) {
            quorum.add(id, Participation.CONTROLLER);
            assertThat(quorum.write("before " + id).addVoter(id)).isEqualTo(Verdict.DONE);
        }
        assertThat(quorum.removeVoter(1)).isEqualTo(Verdict.DONE);
        assertThat(quorum.runFor(100).removeVoter(5)).isEqualTo(Verdict.DONE);
        quorum.runFor(100).write("after").settle();
        assertThat(quorum.voters()).containsExactly(2, 3, 4);
        assertThat(quorum.node(1).status().state()).isEqualTo(RaftStatus.State.OBSERVER);
        assertThat(quorum.node(1).values()).hasSize(5);
    }

    @Test
    void removedLeaderDoesNotCountItself() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.node(3).syncMs = 400;
        long start = quorum.events.now();
        assertThat(quorum.removeVoter(1)).isEqualTo(Verdict.DONE);
        assertThat(quorum.events.now() - start).isGreaterThan(400);
    }

    @Test
    void uncommittedVoterSetIsUndoneByTruncation() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        beginRemovalThatOnlyTheLeaderHears(quorum, 3);
        quorum.isolate(1).runFor(seconds(4)).heal().settle();
        assertThat(quorum.node(1).status().membership().voters().ids()).containsExactly(1, 2, 3);
    }

    @Test
    void leaderThatAloneHoldsItsOwnRemovalStandsAgainToFinishIt() {
        var quorum = Quorum.dynamic(1, 2).ledBy(1);
        beginRemovalThatOnlyTheLeaderHears(quorum, 1);
        quorum.kill(1).heal().start(1).runFor(seconds(3)).settle();
        assertThat(quorum.voters()).containsExactly(2);
    }

    private static void beginRemovalThatOnlyTheLeaderHears(Quorum quorum, int id) {
        quorum.network.drop = (from, outbound) -> outbound.request() instanceof RaftRequest.Fetch;
        quorum.runFor(150);
        quorum.node(1)
                .receive(new RaftRequest.RemoveVoter(quorum.node(id).key, false), SenderInfo.ABSENT, (r, s) -> {});
        assertThat(quorum.runFor(10).voters()).doesNotContain(id);
    }

    @Test
    void changesAskedForTogetherRunOneAtATime() {
        var quorum = Quorum.dynamic(1, 2, 3, 4, 5).ledBy(1);
        quorum.nodes().forEach(node -> node.syncMs = 100);
        for (int id : List.of(4, 5)) {
            quorum.node(1)
                    .receive(new RaftRequest.RemoveVoter(quorum.node(id).key, false), SenderInfo.ABSENT, (r, s) -> {});
        }
        assertThat(quorum.runFor(90).voters()).containsExactly(1, 2, 3, 5);
        assertThat(quorum.runFor(200).voters()).containsExactly(1, 2, 3);
    }

    @Test
    void aChangeThatWasAnsweredBeforeItsCommitStillHoldsBackTheNext() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        var newcomer = quorum.add(4, Participation.CONTROLLER);
        quorum.runFor(seconds(1)).nodes().forEach(node -> node.syncMs = 100);
        var addition = new RaftRequest.AddVoter(
                newcomer.key, List.of(newcomer.endpoint), 5000, /* ackWhenCommitted= */ false, /* dryRun= */ false);
        assertThat(quorum.change(addition)).isEqualTo(Verdict.DONE);
        quorum.node(1).receive(new RaftRequest.RemoveVoter(quorum.node(3).key, false), SenderInfo.ABSENT, (r, s) -> {});
        assertThat(quorum.runFor(80).voters()).containsExactly(1, 2, 3, 4);
        assertThat(quorum.runFor(200).voters()).containsExactly(1, 2, 4);
    }

    @Test
    void healthyVoterCannotBeRemovedWhileAnotherHasJustDied() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).kill(3);
        assertRefused(quorum.removeVoter(2), RaftError.INVALID_REQUEST, "voter 3 is down");
        assertThat(quorum.removeVoter(3)).isEqualTo(Verdict.DONE);
    }

    @Test
    void frozenVoterCountsAsDown() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.node(3).freeze();
        assertRefused(quorum.removeVoter(2), RaftError.INVALID_REQUEST, "voter 3 is down");
    }

    @Test
    void voterInRepairCountsAsDown() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a").damage(3, 0);
        quorum.node(3).syncMs = 30_000;
        quorum.start(3).runFor(500);
        assertRefused(quorum.removeVoter(2), RaftError.INVALID_REQUEST, "voter 3 is in repair");
    }

    @Test
    void dryRunMakesTheSameChecksAndChangesNothing() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        assertThat(quorum.change(new RaftRequest.RemoveVoter(quorum.node(2).key, true)))
                .isEqualTo(Verdict.DONE);
        assertRefused(
                quorum.change(new RaftRequest.RemoveVoter(TestNode.firstKeyOf(9), true)),
                RaftError.VOTER_NOT_FOUND,
                "Node 9 is not a voter");
        assertThat(quorum.voters()).containsExactly(1, 2, 3);
    }

    @Test
    void observerCanBeAddedByItsIdAlone() {
        var quorum = Quorum.dynamic(1).ledBy(1);
        var newcomer = quorum.add(2, Participation.CONTROLLER);
        var request = new RaftRequest.AddVoter(ReplicaKey.of(2), List.of(newcomer.endpoint), 5000, true, false);
        assertThat(quorum.change(request)).isEqualTo(Verdict.DONE);
        assertThat(quorum.describe().voters().get(1).key()).isEqualTo(newcomer.key);
    }

    @Test
    void newcomersThatCannotServeAreRefused() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        var newcomer = quorum.add(4, Participation.CONTROLLER);
        assertRefused(quorum.addVoter(2), RaftError.DUPLICATE_VOTER, "a voter already");
        var misaddressed = new RaftRequest.AddVoter(newcomer.key, List.of(TestNode.endpointOf(9)), 5000, true, false);
        assertRefused(quorum.change(misaddressed), RaftError.REQUEST_TIMED_OUT, "node:9009");
        newcomer.versions = VersionRange.STATIC_ONLY;
        assertRefused(quorum.addVoter(4), RaftError.INVALID_REQUEST, "does not support kraft.version 1");
        assertRefused(quorum.kill(4).runFor(seconds(2)).addVoter(4), RaftError.REQUEST_TIMED_OUT, "is not fetching");
    }

    @Test
    void onlyVoterCannotBeRemoved() {
        assertRefused(Quorum.dynamic(1).ledBy(1).removeVoter(1), RaftError.INVALID_REQUEST, "only voter");
    }

    @Test
    void controllerWithANewDiskReplacesItsOldEntryByItself() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a");
        var newKey = new ReplicaKey(3, new UUID(2, 3));
        quorum.wipe(3, newKey, VoterSet.EMPTY).node(3).participation = Participation.AUTO_JOINING_CONTROLLER;
        quorum.start(3).runFor(seconds(1));
        assertThat(quorum.describe().voters())
                .extracting(RaftResponse.ReplicaState::key)
                .contains(newKey)
                .hasSize(3);
    }

    @Test
    void autoJoinDoesNotUndoAnOperatorsRemoval() {
        var quorum = Quorum.dynamic(1, 2).ledBy(1);
        quorum.add(3, Participation.AUTO_JOINING_CONTROLLER);
        assertThat(quorum.runFor(seconds(1)).removeVoter(3)).isEqualTo(Verdict.DONE);
        assertThat(quorum.runFor(seconds(10)).voters()).containsExactly(1, 2);
    }

    @Test
    void voterAtANewAddressUpdatesItsEntry() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).kill(3);
        var moved = new Endpoint(TestNode.LISTENER, "elsewhere", 7003);
        quorum.node(3).endpoint = moved;
        quorum.start(3).settle();
        assertThat(quorum.node(2).status().membership().voters().find(3).endpoints())
                .containsExactly(moved);
    }

    @Test
    void staticQuorumIsUpgradedOnceEveryVoterHasReported() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        assertRefused(quorum.removeVoter(3), RaftError.UNSUPPORTED_VERSION, "static");
        quorum.kill(3).transferTo(2);
        assertRefused(quorum.settle().upgradeTo(1), RaftError.INVALID_UPDATE_VERSION, "Voter 3");
        long before = quorum.start(3).settle().checker.committedOffset();
        assertThat(quorum.upgradeTo(1)).isEqualTo(Verdict.DONE);
        assertThat(quorum.leader().raft().membershipAt(before).isDynamic()).isFalse();
        assertThat(quorum.removeVoter(3)).isEqualTo(Verdict.DONE);
        assertRefused(quorum.upgradeTo(0), RaftError.INVALID_UPDATE_VERSION, "cannot be lowered");
    }

    @Test
    void aStaticListStillLeadsToTheQuorumAfterAnUpgrade() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        TestNode observer = quorum.add(101, Participation.OBSERVER);
        assertThat(quorum.settle().upgradeTo(1)).isEqualTo(Verdict.DONE);
        quorum.removeVoter(2);
        quorum.removeVoter(3);
        quorum.settle().kill(101).addVoter(2);
        quorum.removeVoter(1);
        quorum.settle().kill(1).write("a").start(101).settle();
        assertThat(observer.values()).containsExactly("a");
    }

    @Test
    void votersSurviveInASnapshot() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.removeVoter(3);
        var observer = quorum.write("a").compact(1).add(101, Participation.OBSERVER);
        quorum.settle();
        assertThat(observer.status().membership().voters().ids()).containsExactly(1, 2);
    }

    @Test
    void transferWaitsForTheTargetToCatchUpAndLosesNothing() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(3).syncMs = 50;
        for (int i = 0; i < 20; i++) {
            quorum.propose(1, "v" + i);
        }
        assertThat(quorum.transferTo(3)).isEqualTo(Verdict.DONE);
        assertThat(quorum.leader().id).isEqualTo(3);
        assertThat(quorum.checker.committedValues()).hasSize(20);
    }

    @Test
    void transferToAnUnhealthyTargetLeavesTheLeaderInOffice() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        assertRefused(quorum.transferTo(9), RaftError.VOTER_NOT_FOUND, "Node 9");
        assertRefused(quorum.kill(3).transferTo(3), RaftError.REQUEST_TIMED_OUT, "did not catch up");
        assertRefused(quorum.transferTo(3), RaftError.INVALID_REQUEST, "Voter 3 is down");
        assertThat(quorum.write("a").leadership()).isEqualTo(before);
        assertThat(quorum.transferTo(ReplicaKey.NO_ID)).isEqualTo(Verdict.DONE);
        assertThat(quorum.leader().id).isEqualTo(2);
    }

    private static void assertRefused(Verdict verdict, RaftError error, String reason) {
        assertThat(verdict.message()).contains(reason);
        assertThat(verdict.error()).isEqualTo(error);
    }
}
