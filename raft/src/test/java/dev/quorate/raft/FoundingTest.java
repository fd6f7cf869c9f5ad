package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.peers.Peers;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FoundingTest {
    /** Formats the node as {@code --standalone} does: the only voter, in a new directory. */
    private static Quorum formatStandalone(Quorum quorum, int id) {
        var key = new ReplicaKey(id, new UUID(2, id));
        var alone = new Voter(key, List.of(TestNode.endpointOf(id)), VersionRange.SUPPORTED);
        return quorum.wipe(id, key, new VoterSet(List.of(alone)));
    }

    /** Founds a static quorum on node 1's consent, with only these nodes up. */
    private static Quorum foundWith(Quorum quorum, int... ids) {
        quorum.start(ids).node(1).store.consented = true;
        return quorum.settle().write("a").settle();
    }

    @Test
    void aMajorityOfBlankVotersWaitsForTheLastAndSaysSo() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2).runFor(seconds(30));

        assertThat(quorum.checker.elections()).isZero();
        assertThat(quorum.node(1).status().problem().kind()).isEqualTo(QuorumProblem.Kind.AWAITING_PEERS);
        assertThat(quorum.node(1).store.awaited).containsExactly("node:9003 refuses connections");

        assertThat(quorum.start(3).runUntil(() -> quorum.findLeader() != null)).isLessThan(100);
        assertThat(quorum.settle().nodes()).allSatisfy(node -> {
            assertThat(node.status().problem()).isNull();
            assertThat(node.store.awaited).isEmpty();
        });
    }

    @Test
    void noFounderGoesThroughARepair() {
        for (int seed = 0; seed < 50; seed++) {
            var quorum = new Quorum(seed, Quorum.Kind.STATIC, 1, 2, 3, 4, 5);
            quorum.network.maxDelayMs = 5;
            quorum.start(1, 2, 3, 4, 5).runUntil(() -> {
                assertThat(quorum.nodes()).allMatch(node -> node.store.repairReason() == null);
                return quorum.nodes().stream().allMatch(TestNode::isIntact);
            });
        }
    }

    @Test
    void twoNewDisksFoundNothingWhileTheSurvivorIsDown() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").wipe(2).wipe(3).kill(1);
        int elections = quorum.checker.elections();

        quorum.start(2, 3).runFor(seconds(30)).start(1).runFor(seconds(30));

        assertThat(quorum.checker.elections()).isEqualTo(elections);
        assertThat(quorum.node(1).values()).containsExactly("a");
    }

    @Test
    void nodeFormattedStandaloneAgainWaitsForItsBootstrapServersAndJoinsThem() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a").settle().kill(2, 3);
        int elections = quorum.checker.elections();

        formatStandalone(quorum, 1).start(1).runFor(seconds(30));
        assertThat(quorum.checker.elections()).isEqualTo(elections);

        assertThat(quorum.start(2, 3).settle().node(1).values()).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aStaleNameThatLeadsToABlankNodeDoesNotAnswerForTheOneWithTheLog(int reachedInstead) {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a").settle().kill(2, 3);
        int elections = quorum.checker.elections();
        quorum.network.staleNames.put(TestNode.endpointOf(2), reachedInstead);
        quorum.wipe(3, quorum.node(3).key, VoterSet.EMPTY).start(3);

        formatStandalone(quorum, 1).start(1).runFor(seconds(30));

        assertThat(quorum.checker.elections()).isEqualTo(elections);
        assertThat(quorum.node(1).status().problem().explanation())
                .contains("node:9002 leads to the same node as node:900" + reachedInstead);
    }

    @Test
    void aFoundingGoesAheadOnceAStaleNameIsRight() {
        var quorum = Quorum.dynamic(1, 2, 3);
        quorum.network.staleNames.put(TestNode.endpointOf(2), 3);
        quorum.wipe(2, quorum.node(2).key, VoterSet.EMPTY).wipe(3, quorum.node(3).key, VoterSet.EMPTY);
        formatStandalone(quorum, 1).start(1, 2, 3).runFor(seconds(5));
        assertThat(quorum.findLeader()).isNull();

        quorum.network.staleNames.clear();

        assertThat(quorum.runFor(seconds(5)).node(1).leads()).isTrue();
    }

    @Test
    void namesThatWereSwappedInTheFirstRoundAreNoTwinsInTheSecond() {
        var quorum = Quorum.dynamic(1, 2, 3, 4);
        quorum.network.staleNames.put(TestNode.endpointOf(2), 3);
        quorum.network.staleNames.put(TestNode.endpointOf(3), 2);
        for (int id = 2; id <= 4; id++) {
            quorum.wipe(id, quorum.node(id).key, VoterSet.EMPTY);
        }
        formatStandalone(quorum, 1).start(2, 3, 1).runFor(seconds(5));

        quorum.network.staleNames.clear();

        assertThat(quorum.start(4).runFor(seconds(5)).node(1).leads()).isTrue();
    }

    @Test
    void nodesThatWereAllFormattedStandaloneFoundNothing() {
        var quorum = Quorum.dynamic(1, 2);
        formatStandalone(formatStandalone(quorum, 1), 2).start(1, 2).runFor(seconds(30));

        assertThat(quorum.checker.elections()).isZero();
        assertThat(quorum.node(1).status().problem().explanation())
                .contains("a quorum of the voters [2]", "one with --standalone")
                .doesNotContain("Start those nodes", "storage found");
    }

    @Test
    void voterThatAnsweredAndDiedBeforeTheLastOneStartedIsWaitedFor() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2).runFor(seconds(1)).kill(2);

        assertThat(quorum.start(3).runFor(seconds(30)).checker.elections()).isZero();
        assertThat(quorum.node(1).store.awaited).containsExactly("node:9002 refuses connections");

        assertThat(quorum.start(2).write("a").settle().node(3).values()).containsExactly("a");
    }

    @Test
    void answersFromBeforeAndAfterAFoundingDoNotAddUp() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2).runFor(seconds(1));
        // Node 1 knows that node 2 was blank. It answers node 2's questions, and hears nothing of what follows.
        quorum.network.cut(1, 3);
        quorum.network.cut(3, 1);
        quorum.network.drop = (from, outbound) ->
                from == 1 || (outbound.peerId() == 1 && !outbound.request().equals(Peers.PROBE));
        quorum.start(3).write("a").kill(2).wipe(3);
        int elections = quorum.checker.elections();

        assertThat(quorum.heal().start(3).runFor(seconds(30)).checker.elections())
                .isEqualTo(elections);
        assertThat(quorum.node(1).store.awaited).containsExactly("node:9002 refuses connections");
    }

    @Test
    void founderVouchesOnlyForTheProcessThatItFirstHeard() {
        var quorum = Quorum.of(1, 2, 3);
        // Node 1 hears both others, and is then cut off from the quorum that they found.
        quorum.network.drop = (from, outbound) -> from == 1 && outbound.request() instanceof RaftRequest.Vote;
        quorum.start(1, 2, 3).runFor(8).isolate(1).runUntil(() -> quorum.findLeader() != null);
        quorum.write("a").kill(2).wipe(3).heal().start(3).runFor(seconds(30));

        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.start(2).settle().node(1).values()).containsExactly("a");
    }

    /** Elects this node, and kills it before anybody has fetched what it wrote. */
    private static void leadInVain(Quorum quorum, int id) {
        quorum.network.drop = (from, outbound) -> outbound.request() instanceof RaftRequest.Fetch fetch
                ? fetch.epoch() > 0
                : outbound.request() instanceof RaftRequest.Vote && from != id;
        quorum.runUntil(quorum.node(id)::leads);
        quorum.runFor(10).kill(id);
    }

    @Test
    void aLogKeepsItsFoundersIdForAsLongAsItHoldsThatFoundersRecords() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2, 3);
        leadInVain(quorum, 1);
        UUID first = quorum.node(1).store.history().id();
        leadInVain(quorum, 2);
        leadInVain(quorum.start(1), 1);
        long end = quorum.node(1).log.endOffset();

        // Node 1 needs two answers to drop both its epochs, and gets one.
        quorum.network.drop = (from, outbound) -> from != 2 && !(outbound.request() instanceof RaftRequest.Fetch);
        quorum.start(2).runUntil(quorum.node(2)::leads);
        quorum.network.drop = (from, outbound) -> from == 3;
        quorum.start(1).runUntil(() -> quorum.node(1).log.endOffset() < end);
        quorum.kill(2).heal().write("a").settle();

        assertThat(quorum.leader().id).isEqualTo(1);
        assertThat(quorum.node(3).status().historyId()).isEqualTo(first);
    }

    @Test
    void aFoundingThatCameToNothingDoesNotBindTheNodeToItsVoters() {
        var quorum = Quorum.of(1, 2, 3).start(1, 2).runFor(seconds(1)).kill(2);
        quorum.node(1).store.consented = true;

        quorum.runFor(seconds(10)).restartWith(List.of(1), 1);

        assertThat(quorum.write("a").leader().id).isEqualTo(1);
    }

    @Test
    void mistakenConsentOnALostDiskDoesNotElectAVoterThatLags() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle().kill(3).write("b");
        quorum.kill(1, 2).wipe(1).start(1).node(1).store.consented = true;

        assertThat(quorum.runFor(seconds(10)).start(3).runFor(seconds(30)).findLeader())
                .isNull();
        assertThat(quorum.start(2).settle().node(3).values()).containsExactly("a", "b");
    }

    @Test
    void consentBeforeAMajorityHasStartedTakesEffectWhenItHas() {
        var quorum = Quorum.of(1, 2, 3).start(1);
        quorum.node(1).store.consented = true;

        assertThat(quorum.runFor(seconds(10)).node(1).status().problem().explanation())
                .contains("has the operator's word")
                .doesNotContain("storage found");
        assertThat(quorum.start(2).write("a").settle().node(2).values()).containsExactly("a");
    }

    @Test
    void consentOnOneNodeFoundsAQuorumWithThoseThatAnswered() {
        var quorum = foundWith(Quorum.of(1, 2, 3), 1, 2);

        assertThat(quorum.start(3).settle().node(3).values()).containsExactly("a");
    }

    @Test
    void voterAbsentAtTheFoundingJoinsASurvivorThatHasNeverMetIt() {
        for (int dead : new int[] {1, 2}) {
            var quorum = foundWith(Quorum.of(1, 2, 3), 1, 2).kill(1, 2).start(3 - dead);

            assertThat(quorum.start(3).write("b").settle().node(3).values()).containsExactly("a", "b");
        }
        var ofFive = foundWith(Quorum.of(1, 2, 3, 4, 5), 1, 2, 3).kill(2);
        assertThat(ofFive.start(4).write("b").settle().node(4).values()).containsExactly("a", "b");
    }

    @Test
    void voterAbsentAtTheFoundingIsVouchedForOnlyOnce() {
        var quorum = foundWith(Quorum.of(1, 2, 3), 1, 2).ledBy(1).runFor(seconds(1));

        quorum.kill(2).write("b").kill(1).wipe(3).start(2, 3).runFor(seconds(30));

        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.start(1).settle().node(2).values()).containsExactly("a", "b");
    }

    @Test
    void voterThatHasRunStockKafkaSinceTheFoundingIsNotVouchedFor() {
        var quorum = foundWith(Quorum.of(1, 2, 3), 1, 2);
        quorum.node(3).actsAsStock = true;
        quorum.ledBy(1).runFor(seconds(1)).kill(2).write("b").kill(1).wipe(3);
        quorum.node(3).actsAsStock = false;

        assertThat(quorum.start(2, 3).runFor(seconds(30)).findLeader()).isNull();
        assertThat(quorum.start(1).settle().node(2).values()).containsExactly("a", "b");
    }

    @Test
    void brokersOldCopyDoesNotKeepBlankVotersFromFounding() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        var broker = quorum.add(101, Participation.OBSERVER);
        quorum.write("old").settle().wipe(1).wipe(2).wipe(3).checker.suspended = true;

        quorum.start(1).runFor(seconds(5)).start(2, 3).leader();

        assertThat(quorum.runFor(seconds(10)).findLeader()).isNotNull();
        assertThat(broker.values()).containsExactly("old");
    }
}
