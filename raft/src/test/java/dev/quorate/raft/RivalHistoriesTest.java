package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.peers.Peers;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RivalHistoriesTest {
    /** Node 1 is down and holds "old". On a mistaken consent, nodes 2 and 3 have founded anew and hold "new". */
    private static Quorum foundedAnewBesideASurvivor() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("old").wipe(2).wipe(3).kill(1);
        quorum.checker.suspended = true;
        quorum.start(2, 3).node(2).store.consented = true;
        quorum.settle().propose(quorum.leader().id, "new");
        return quorum.settle();
    }

    /** Gives a stopped node what a recovery does: a new history, far ahead in epochs. */
    private static void recover(TestNode node) {
        node.store.saveHistory(new History(new UUID(7, 7), true));
        node.store.election = ElectionState.unattached(node.log.lastEpoch() + 100_000);
    }

    private static RaftResponse.Fetch stockFetch(Quorum quorum, int from, LogPosition position, long highWatermark) {
        int epoch = Math.max(position.epoch(), quorum.leadership().epoch());
        return (RaftResponse.Fetch)
                quorum.ask(from, new RaftRequest.Fetch(epoch, ReplicaKey.of(101), position, highWatermark, 0, 1000));
    }

    private static void assertRefused(RaftResponse.Fetch response) {
        assertThat(response.error()).isEqualTo(RaftError.INCONSISTENT_CLUSTER_ID);
        assertThat(response.leadership()).isEqualTo(Leadership.UNKNOWN);
    }

    @Test
    void bothSidesStopServingAndKeepTheirData() {
        var quorum = foundedAnewBesideASurvivor();
        var survivorsElection = quorum.node(1).store.election();

        quorum.start(1).runFor(seconds(30));

        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.nodes()).allMatch(node -> node.status().problem().kind() == QuorumProblem.Kind.RIVAL_HISTORY);
        assertThat(quorum.node(1).values()).containsExactly("old");
        assertThat(quorum.node(1).store.election()).isEqualTo(survivorsElection);
        assertThat(quorum.node(2).values()).containsExactly("new");
    }

    @Test
    void theyServeAgainWhenTheRivalIsEmptiedButNotWhenItIsMerelyDown() {
        var quorum = foundedAnewBesideASurvivor().start(1).runFor(seconds(5));

        assertThat(quorum.kill(1).runFor(seconds(30)).findLeader()).isNull();

        assertThat(quorum.wipe(1).start(1).settle().node(1).values()).containsExactly("new");
    }

    @Test
    void aNodeThatKnowsNoPeerAndFoundsAgainAndAgainIsStoppedEachTime() {
        var quorum = Quorum.dynamic(1, 2, 3);
        quorum.bootstrapServers = List.of(TestNode.endpointOf(1));
        quorum.ledBy(2).write("old").settle().checker.suspended = true;

        for (int disk = 0; disk < 2; disk++) {
            var key = new ReplicaKey(1, new UUID(2, disk));
            var alone = new Voter(key, List.of(TestNode.endpointOf(1)), VersionRange.SUPPORTED);
            quorum.wipe(1, key, new VoterSet(List.of(alone))).start(1).runFor(seconds(30));

            assertThat(quorum.findLeader()).isNull();
            assertThat(quorum.node(1).status().problem().kind()).isEqualTo(QuorumProblem.Kind.RIVAL_HISTORY);
        }
        quorum.wipe(1, new ReplicaKey(1, new UUID(2, 2)), VoterSet.EMPTY)
                .start(1)
                .runFor(seconds(30));
        assertThat(quorum.leader().values()).containsExactly("old");
    }

    @Test
    void recoveredQuorumGoesOnAndTheNodeThatItReplacedStops() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle().kill(1, 2, 3);
        recover(quorum.node(1));
        recover(quorum.node(2));
        var leadership = quorum.start(1, 2).settle().leadership();

        quorum.start(3).runFor(seconds(30));

        assertThat(quorum.write("b").leadership()).isEqualTo(leadership);
        assertThat(quorum.node(3).status().problem().explanation())
                .contains("has replaced its history", "restore --seed");
    }

    @Test
    void everyVoterRefusesAStockBrokerOfAnEarlierHistoryHoweverFarTheLogHasGrown() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a", "b", "c").settle();
        int epoch = quorum.leadership().epoch();

        for (int id = 1; id <= 3; id++) {
            assertRefused(stockFetch(quorum, id, new LogPosition(2, 1), -1));
        }
        var ahead = new LogPosition(2, epoch + 1);
        assertThat(stockFetch(quorum, 1, ahead, -1).error()).isEqualTo(RaftError.UNKNOWN_LEADER_EPOCH);
        assertRefused(stockFetch(quorum.runFor(seconds(20)), 1, ahead, -1));
        assertRefused(stockFetch(quorum.compact(1), 1, new LogPosition(2, 1), -1));
        assertRefused(stockFetch(quorum, 1, new LogPosition(500, epoch), -1));
    }

    @Test
    void stockBrokerDropsAnUncommittedEndButNeverACommit() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle();
        LogPosition end = quorum.node(1).status().logEnd();
        quorum.ledBy(2);
        var beyond = new LogPosition(end.endOffset() + 5, end.epoch());

        assertThat(stockFetch(quorum, 2, beyond, end.endOffset()).fetched()).isEqualTo(new Fetched.Diverging(end));
        assertRefused(stockFetch(quorum, 2, beyond, end.endOffset() + 1));
    }

    @Test
    void brokerOfAnEarlierHistoryLearnsNothingFromAFoundingThatHasYetToCommit() {
        var quorum = Quorum.of(1, 2, 3);
        quorum.nodes().forEach(node -> node.syncMs = 2000);
        quorum.start(1, 2, 3).leader();
        assertThat(quorum.runFor(100).checker.committedOffset()).isZero();

        for (int id = 1; id <= 3; id++) {
            var response = stockFetch(quorum, id, new LogPosition(500, 7), -1);

            assertThat(response.error()).isNotEqualTo(RaftError.NONE);
            assertThat(response.leadership()).isEqualTo(Leadership.UNKNOWN);
        }
    }

    @Test
    void brokerGetsNoRecordOfAFoundingThatMayYetFail() {
        var quorum = Quorum.of(1, 2, 3);
        quorum.nodes().forEach(node -> node.syncMs = 2000);
        var broker = quorum.start(1, 2, 3).add(101, Participation.OBSERVER);
        quorum.leader();

        assertThat(quorum.runFor(1500).checker.committedOffset()).isZero();
        assertThat(broker.status().leadership().hasLeader()).isTrue();
        assertThat(broker.log.endOffset()).isZero();
    }

    @Test
    void observerNeverCrossesToAHistoryThatWasFoundedAnew() {
        for (int seed = 0; seed < 8; seed++) {
            var quorum = new Quorum(seed, Quorum.Kind.STATIC, 1).ledBy(1);
            var observer = quorum.add(101, Participation.OBSERVER);
            quorum.write("old").settle().kill(101).checker.suspended = true;
            var election = observer.store.election();
            quorum.wipe(1).start(1).settle().propose(1, "new");
            quorum.propose(1, "newer");

            quorum.settle().compact(1).start(101).runFor(seconds(30));

            assertThat(observer.values()).containsExactly("old");
            assertThat(observer.store.election()).isEqualTo(election);
        }
    }

    @Test
    void observerCrossesToARecoveredHistoryOnlyByASnapshot() {
        var quorum = Quorum.of(1).ledBy(1);
        var observer = quorum.add(101, Participation.OBSERVER);
        recover(quorum.write("old").settle().kill(1, 101).node(1));

        quorum.start(1).write("new").start(101).runFor(seconds(5));
        assertThat(observer.values()).containsExactly("old");

        quorum.compact(1).settle();
        assertThat(observer.values()).containsExactly("old", "new");
        assertThat(observer.status().historyId())
                .isEqualTo(quorum.leader().status().historyId());
    }

    @Test
    void observerThatWasHeldBackAfterARecoveryKnowsItsLeaderAgain() {
        var quorum = Quorum.of(1).ledBy(1);
        var observer = quorum.add(101, Participation.OBSERVER);
        var leadership = quorum.settle().leadership();

        quorum.network.tamper =
                response -> RaftResponse.refusing(Peers.PROBE, RaftError.FENCED_LEADER_EPOCH, Leadership.UNKNOWN);
        quorum.runFor(seconds(2)).network.tamper = response -> response;

        quorum.runFor(seconds(5));
        assertThat(observer.status().leadership()).isEqualTo(leadership);
    }
}
