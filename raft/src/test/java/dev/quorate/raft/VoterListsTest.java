package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** An operator edits {@code controller.quorum.voters}. */
class VoterListsTest {
    private static final List<Integer> THREE = List.of(1, 2, 3);
    private static final List<Integer> FIVE = List.of(1, 2, 3, 4, 5);

    /** Restarts the nodes in turn with the list, and shows after each that a write commits. */
    private static Quorum roll(Quorum quorum, List<Integer> list, int... ids) {
        for (int id : ids) {
            quorum.restartWith(list, id).runFor(seconds(5)).write(list + " on " + id);
        }
        return quorum;
    }

    private static void assertInForce(Quorum quorum, List<Integer> list) {
        quorum.runFor(seconds(5));
        for (int id : list) {
            assertThat(quorum.node(id).store.knownVoters().agreedLists()).containsExactly(list);
            assertThat(quorum.node(id).status().problem()).isNull();
        }
    }

    @Test
    void theNewListIsNoMajorityByItselfWhileAVoterHasTheOld() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").restartWith(FIVE, 1, 4, 5);
        quorum.runFor(seconds(10)).kill(2, 3).runFor(seconds(30));

        assertThat(quorum.findLeader()).isNull();
        assertThat(quorum.node(1).status().problem().kind()).isEqualTo(QuorumProblem.Kind.VOTER_LIST_CHANGING);
    }

    @Test
    void aLeaderWithTheNewListCommitsNothingWithoutAMajorityOfTheOld() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).restartWith(FIVE, 1, 4, 5).ledBy(1);

        quorum.isolate(2, 3).propose(1, "split");
        quorum.runFor(seconds(10)).write("kept").heal().settle();

        assertThat(quorum.checker.committedValues()).containsExactly("kept");
    }

    @Test
    void aRollingEditGrowsTheQuorum() {
        var quorum = roll(Quorum.of(1, 2, 3).ledBy(1), FIVE, 4, 5, 1, 2, 3);

        assertInForce(quorum, FIVE);
        assertThat(quorum.kill(1, 2).runFor(seconds(5)).write("by 3, 4 and 5").findLeader())
                .isNotNull();
    }

    @Test
    void theNewVotersMayStartLast() {
        assertInForce(roll(Quorum.of(1, 2, 3).ledBy(1), FIVE, 1, 2, 3, 4, 5), FIVE);
    }

    @Test
    void aLoneVoterGrowsToThree() {
        var quorum = Quorum.of(1).ledBy(1).write("a").restartWith(THREE, 1, 2, 3);

        assertInForce(quorum.settle(), THREE);
        assertThat(quorum.kill(1).runFor(seconds(5)).write("b").leader().values())
                .containsExactly("a", "b");
    }

    @Test
    void aRollingEditShrinksTheQuorumAndTheRemovedVotersElectNobody() {
        var quorum = roll(Quorum.of(1, 2, 3, 4, 5).ledBy(4), THREE, 1, 2, 3).kill(4, 5);
        assertInForce(quorum, THREE);

        quorum.kill(1, 2).start(4, 5).runFor(seconds(30));
        assertThat(quorum.findLeader()).isNull();

        assertThat(quorum.kill(4, 5).start(1).write("by 1 and 3").findLeader()).isNotNull();
    }

    @Test
    void aDeadVoterIsReplacedByAnotherId() {
        var replaced = List.of(1, 2, 4);
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").kill(3);

        assertInForce(roll(quorum, replaced, 4, 1, 2), replaced);
    }

    @Test
    void anEditEndsUnderAStockLeaderThatRunsWithTheSameList() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a");
        quorum.node(1).actsAsStock = true;

        for (var list : List.of(List.of(1, 2, 4), List.of(1, 4, 5))) {
            // The others cannot stand, so that the stock voter leads throughout.
            quorum.network.drop = (from, outbound) -> from != 1 && outbound.request() instanceof RaftRequest.Vote;
            quorum.nodes().forEach(TestNode::crash);
            quorum.restartWith(list, list.stream().mapToInt(id -> id).toArray());
            quorum.settle().runFor(seconds(5));
            // It stands in for Kafka, which keeps no lists.
            quorum.node(1).store.saveKnownVoters(KnownVoters.NONE);
        }

        assertThat(quorum.kill(1).heal().write("b").leader().values()).containsExactly("a", "b");
    }

    @Test
    void aStockLeaderWithAnotherListEndsNoEdit() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.node(1).actsAsStock = true;

        quorum.restartWith(List.of(2), 2).runFor(seconds(5));

        assertThat(quorum.node(2).status().leadership().leaderId()).isEqualTo(1);
        assertThat(quorum.isolate(2).runFor(seconds(30)).node(2).leads()).isFalse();
    }

    @Test
    void aVoterThatListsOnlyItselfLeadsNothingAndATypoCanBeTakenBack() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).restartWith(List.of(1), 1).isolate(1);

        assertThat(quorum.runFor(seconds(30)).node(1).leads()).isFalse();

        assertInForce(quorum.heal().restartWith(THREE, 1).ledBy(1), THREE);
    }

    @Test
    void anEditCanBeUndoneAfterACrashAtEveryStep() {
        for (int ms = 0; ms < 400; ms += 7) {
            var quorum = roll(Quorum.of(1, 2, 3).ledBy(3), FIVE, 4, 5, 3, 1).ledBy(3);
            quorum.restartWith(FIVE, 2).runFor(ms).isolate(1, 2).restartWith(THREE, 1, 2);
            for (int second = 0; second < 8; second++) {
                quorum.runFor(seconds(1)).nodes().stream()
                        .filter(TestNode::leads)
                        .forEach(leader -> quorum.propose(leader.id, "on " + leader.id));
            }

            assertInForce(quorum.heal().restartWith(FIVE, 1, 2).settle(), FIVE);
        }
    }

    @Test
    void aControllerWithNoListOfItsOwnFollowsAStaticQuorum() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a");
        quorum.bootstrapServers = List.of(TestNode.endpointOf(1));

        assertThat(quorum.restartWith(List.of(), 4).settle().node(4).values()).containsExactly("a");
    }

    @Test
    void theQuorumDoesNotBecomeDynamicHalfWayThroughAnEdit() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).restartWith(FIVE, 1, 4, 5).ledBy(1);

        assertThat(quorum.upgradeTo(1).message()).contains("controller.quorum.voters");
    }
}
