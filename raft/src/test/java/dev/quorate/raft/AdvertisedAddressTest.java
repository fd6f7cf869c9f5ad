package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static dev.quorate.raft.TestNode.endpointOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No path takes an address into the voter set at which its node does not answer. */
class AdvertisedAddressTest {
    enum Mistake {
        NOBODY(new Endpoint(TestNode.LISTENER, "typo", 9999)),
        ANOTHER_VOTER(endpointOf(2)),
        LOCALHOST(TestNetwork.LOCALHOST);

        @SuppressWarnings("ImmutableEnumChecker") // It is a record of strings and a number.
        final Endpoint endpoint;

        Mistake(Endpoint endpoint) {
            this.endpoint = endpoint;
        }
    }

    private static Quorum restartWith(Quorum quorum, int id, Mistake mistake) {
        quorum.kill(id).node(id).endpoint = mistake.endpoint;
        // It listens where it did.
        quorum.network.staleNames.put(endpointOf(id), id);
        return quorum.start(id);
    }

    private static List<Endpoint> listed(Quorum quorum, int id) {
        return quorum.runFor(seconds(10))
                .leader()
                .status()
                .membership()
                .voters()
                .find(id)
                .endpoints();
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aFollowerKeepsItsEntryAndCanLeadAtOnce(Mistake mistake) {
        var quorum = restartWith(Quorum.dynamic(1, 2, 3).ledBy(1), 3, mistake);
        assertThat(listed(quorum, 3)).containsExactly(endpointOf(3));
        // Only node 3 can win.
        quorum.kill(2).write("a").kill(1).start(2);
        assertThat(quorum.runUntil(() -> quorum.node(2).values().contains("a"))).isLessThan(seconds(2));
        assertThat(listed(quorum.write("b"), 3)).containsExactly(endpointOf(3));
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aStockFollowerKeepsItsEntry(Mistake mistake) {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.node(2).actsAsStock = true;
        quorum.node(3).actsAsStock = true;
        assertThat(listed(restartWith(quorum, 3, mistake), 3)).containsExactly(endpointOf(3));
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aLeaderKeepsItsOwnEntryAndIsFound(Mistake mistake) {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).kill(2).write("a").kill(1);
        restartWith(quorum, 3, mistake).start(2).settle().write("b");
        assertThat(quorum.leader().id).isEqualTo(3);
        assertThat(listed(quorum, 3)).containsExactly(endpointOf(3));
    }

    @Test
    void aLoneVoterKeepsItsEntry() {
        var quorum = restartWith(Quorum.dynamic(1).ledBy(1), 1, Mistake.NOBODY);
        assertThat(listed(quorum, 1)).containsExactly(endpointOf(1));
    }

    @Test
    void aLeaderThatHasMovedUpdatesItsOwnEntry() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).kill(2).write("a").kill(1, 3);
        var moved = new Endpoint(TestNode.LISTENER, "elsewhere", 7003);
        quorum.node(3).endpoint = moved;
        assertThat(listed(quorum.start(2, 3), 3)).containsExactly(moved);
        assertThat(quorum.leader().id).isEqualTo(3);
    }

    @Test
    void aNameThatIsPublishedLateIsTakenThen() {
        var quorum = restartWith(Quorum.dynamic(1, 2, 3).ledBy(1), 3, Mistake.NOBODY);
        assertThat(listed(quorum, 3)).containsExactly(endpointOf(3));
        quorum.network.staleNames.put(Mistake.NOBODY.endpoint, 3);
        assertThat(listed(quorum, 3)).containsExactly(Mistake.NOBODY.endpoint);
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void anAdditionIsRefusedWithTheReason(Mistake mistake) {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        TestNode newcomer = quorum.add(4, Participation.CONTROLLER);
        Verdict verdict = quorum.settle()
                .change(new RaftRequest.AddVoter(newcomer.key, List.of(mistake.endpoint), 5000, true, false));
        assertThat(verdict.message())
                .contains(mistake.endpoint.address(), "advertised.listeners")
                .contains(mistake == Mistake.NOBODY ? "nothing listens" : "another node answers");
        assertThat(quorum.voters()).containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void aNodeDoesNotJoinByItself(Mistake mistake) {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.add(4, Participation.AUTO_JOINING_CONTROLLER);
        assertThat(restartWith(quorum, 4, mistake).runFor(seconds(20)).voters()).containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @EnumSource(Mistake.class)
    void anUpgradeKeepsTheStaticAddresses(Mistake mistake) {
        var quorum = restartWith(Quorum.of(1, 2, 3).ledBy(2), 1, mistake);
        restartWith(quorum.settle(), 3, mistake).runFor(seconds(2)).ledBy(1).runFor(seconds(2));
        assertThat(quorum.upgradeTo(1)).isEqualTo(Verdict.DONE);
        assertThat(listed(quorum, 1)).containsExactly(endpointOf(1));
        assertThat(listed(quorum, 3)).containsExactly(endpointOf(3));
    }

    @Test
    void aStockLeaderIsNotToldAnAddressThatFailsTheNodeItself() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1);
        quorum.node(1).actsAsStock = true;
        quorum.network.sent.clear();
        restartWith(quorum, 3, Mistake.NOBODY).runFor(seconds(10));
        assertThat(quorum.network.sent).noneMatch(RaftRequest.UpdateVoter.class::isInstance);
        quorum.network.staleNames.put(Mistake.NOBODY.endpoint, 3);
        assertThat(listed(quorum, 3)).containsExactly(Mistake.NOBODY.endpoint);
    }
}
