package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ElectionTest {
    @Test
    void loneVoterLeadsAtOnce() {
        var quorum = Quorum.of(1).start(1);
        assertThat(quorum.node(1).leads()).isTrue();
        assertThat(quorum.write("a").runFor(seconds(30)).checker.elections()).isEqualTo(1);
    }

    @Test
    void nodesThatStartTogetherElectInTheFirstEpoch() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2, 3);
        assertThat(quorum.runUntil(() -> quorum.checker.committedOffset() > 0)).isLessThan(50);
        assertThat(quorum.settle().leadership().epoch())
                .isEqualTo(History.firstEpochOf(quorum.leader().status().historyId()));
    }

    @Test
    void minorityElectsNobodyAndRaisesNoEpoch() {
        var quorum = Quorum.of(1, 2, 3, 4, 5).ledBy(1);
        int epoch = quorum.leadership().epoch();
        quorum.kill(1, 2, 3).runFor(seconds(30));
        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.node(4).status().leadership()).isEqualTo(Leadership.none(epoch));
    }

    @Test
    void aSilentVotersLastFetchTimeStandsStillThoughTheWallClockDrifts() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.isolate(3).runFor(seconds(1));
        var silent = quorum.describe().voters().get(2);

        quorum.wallClockAheadMs = 1;

        assertThat(quorum.describe().voters().get(2)).isEqualTo(silent);
    }

    @Test
    void isolatedFollowerDoesNotUnseatTheLeader() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        quorum.isolate(3).runFor(seconds(30)).heal().settle();
        assertThat(quorum.leadership()).isEqualTo(before);
    }

    @Test
    void followerCutOffFromTheLeaderAloneDoesNotUnseatIt() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        quorum.network.cut(1, 3);
        assertThat(quorum.runFor(seconds(30)).leadership()).isEqualTo(before);
    }

    @Test
    void followersThatPauseRepeatedlyChangeNothing() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        for (int i = 0; i < 10; i++) {
            quorum.node(2).freeze();
            quorum.node(3).freeze();
            quorum.runFor(seconds(2));
            quorum.node(2).thaw();
            quorum.node(3).thaw();
            quorum.runFor(300);
        }
        assertThat(quorum.leadership()).isEqualTo(before);
    }

    @Test
    void slowSyncsOnEveryFollowerCauseNoElection() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        quorum.node(2).syncMs = 10_000;
        quorum.node(3).syncMs = 10_000;
        assertThat(quorum.write("a", "b").leadership()).isEqualTo(before);
    }

    @Test
    void killedLeaderIsReplacedInTensOfMilliseconds() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        int epoch = quorum.leadership().epoch();
        assertThat(timeToNextCommit(quorum.kill(1))).isLessThan(30);
        assertThat(quorum.leadership().epoch()).isEqualTo(epoch + 1);
    }

    @Test
    void survivorWithTheLongerLogStandsAsSoonAsItRejectsTheOther() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.network.cut(1, 2);
        quorum.write("a").heal().kill(1);
        assertThat(timeToNextCommit(quorum)).isLessThan(50);
        assertThat(quorum.leader().id).isEqualTo(3);
    }

    @Test
    void frozenLeaderIsReplacedWellWithinASecond() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).freeze();
        assertThat(timeToNextCommit(quorum)).isLessThan(600);
    }

    @Test
    void fetchTimeoutThatTheUserSetsIsObeyed() {
        var quorum = Quorum.of(1, 2, 3);
        quorum.timeouts = Timeouts.DEFAULTS.withFetchMs(5000);
        quorum.ledBy(1).node(1).freeze();
        assertThat(timeToNextCommit(quorum)).isBetween(4500L, 5200L);
    }

    @Test
    void followersKeepConnectionsWarmAndChangeNothing() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var before = quorum.leadership();
        quorum.network.sent.clear();
        assertThat(quorum.runFor(seconds(5)).leadership()).isEqualTo(before);
        assertThat(quorum.network.sent)
                .filteredOn(RaftRequest.Vote.class::isInstance)
                .hasSize(4);
    }

    @Test
    void followerConnectsForFetchingToAPeerThatHasComeBack() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(3).runFor(seconds(1)).start(3);
        List<Outbound.Lane> lanes = new ArrayList<>();
        quorum.network.drop = (from, outbound) -> from == 2 && outbound.peerId() == 3 && !lanes.add(outbound.lane());
        quorum.runFor(seconds(5));
        assertThat(lanes).containsExactlyInAnyOrder(Outbound.Lane.ELECTION, Outbound.Lane.FETCH);
    }

    @Test
    void leaderWithoutAMajorityResigns() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.kill(2, 3).runFor(seconds(4));
        assertThat(quorum.node(1).leads()).isFalse();
    }

    @Test
    void leaderWhoseDiskStallsMakesWay() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).syncMs = 1_000_000;
        assertThat(quorum.write("a").leader().id).isNotEqualTo(1);
    }

    @Test
    void leaderThatCannotReadItsLogMakesWayAndIsNotAskedInALoop() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).log.rotten = true;
        quorum.network.sent.clear();
        quorum.propose(1, "unreadable");
        assertThat(quorum.runFor(seconds(7)).write("a").leader().id).isNotEqualTo(1);
        assertThat(quorum.network.sent).hasSizeLessThan(200);
    }

    @Test
    void restartedLeaderNeverResumesItsEpoch() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        int epoch = quorum.leadership().epoch();
        quorum.kill(1).start(1);
        assertThat(quorum.node(1).status().state()).isEqualTo(State.RESIGNED);
        assertThat(quorum.settle().leadership().epoch()).isGreaterThan(epoch);
    }

    @Test
    void voteSurvivesARestart() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(1, 2);
        int epoch = quorum.node(3).log.lastEpoch() + 5;
        assertThat(grants(quorum, 1, epoch, false)).isTrue();
        quorum.kill(3).start(3);
        assertThat(grants(quorum, 2, epoch, false)).isFalse();
        assertThat(grants(quorum, 1, epoch, false)).isTrue();
    }

    @Test
    void leaderStepsDownOnHearingOfALaterEpoch() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        int later = quorum.leadership().epoch() + 1;
        quorum.kill(2, 3)
                .ask(1, new RaftRequest.Vote(later, quorum.node(2).key, quorum.node(1).key, LogPosition.ZERO, false));
        assertThat(quorum.node(1).leads()).isFalse();
        assertThat(quorum.node(1).store.election()).isEqualTo(ElectionState.unattached(later));
    }

    @Test
    void preVoteIsNotStored() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(1, 2).runFor(100);
        var stored = quorum.node(3).store.election();
        assertThat(grants(quorum, 2, stored.epoch(), true)).isTrue();
        assertThat(quorum.node(3).store.election()).isEqualTo(stored);
    }

    @Test
    void voteMeantForAnotherDirectoryIsRefused() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        var request = new RaftRequest.Vote(
                quorum.leadership().epoch() + 1,
                quorum.node(2).key,
                new ReplicaKey(3, new UUID(7, 7)),
                new LogPosition(99, 8),
                false);
        assertThat(quorum.ask(3, request).error()).isEqualTo(RaftError.INVALID_VOTER_KEY);
    }

    @Test
    void peersThatKnowNoPreVoteAreAskedForRealVotes() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.network.unsupported = outbound -> outbound.request() instanceof RaftRequest.Vote vote && vote.preVote();
        assertThat(quorum.kill(1).write("a").leader().id).isNotEqualTo(1);
    }

    @Test
    void stoppedLeaderHandsOverToTheLongestLogWithItsWritesCommitted() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(2).syncMs = 40;
        quorum.propose(1, "last");
        long start = quorum.events.now();
        quorum.shutDown(1);
        assertThat(quorum.events.now() - start).isLessThan(30);
        assertThat(quorum.checker.committedValues()).containsExactly("last");
        assertThat(quorum.leader().id).isEqualTo(3);
    }

    @Test
    void chosenSuccessorWinsThoughItStallsAsTheLeaderResigns() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var leader = quorum.node(1);
        leader.input(now -> leader.raft().transferLeadership(3, 5000, verdict -> {}, now));
        quorum.runUntil(() -> !leader.leads());
        quorum.node(3).freeze();
        quorum.runFor(400).node(3).thaw();
        assertThat(quorum.leader().id).isEqualTo(3);
    }

    @Test
    void chosenSuccessorThatDiesIsReplaced() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var leader = quorum.node(1);
        leader.input(now -> leader.raft().transferLeadership(3, 5000, verdict -> {}, now));
        quorum.runUntil(() -> !leader.leads());
        assertThat(quorum.kill(3).runUntil(() -> quorum.findLeader() != null)).isLessThan(1100);
    }

    @Test
    void lastRunningVoterStopsWithoutASuccessor() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(2, 3);
        long start = quorum.events.now();
        assertThat(quorum.shutDown(1).events.now() - start).isLessThan(30);
    }

    private static boolean grants(Quorum quorum, int candidate, int epoch, boolean preVote) {
        var request = new RaftRequest.Vote(
                epoch,
                quorum.node(candidate).key,
                ReplicaKey.of(3),
                quorum.node(3).status().logEnd(),
                preVote);
        return ((RaftResponse.Vote) quorum.ask(3, request)).granted();
    }

    private static long timeToNextCommit(Quorum quorum) {
        long committed = quorum.node(3).log.endOffset();
        return quorum.runUntil(() -> quorum.checker.committedOffset() > committed);
    }
}
