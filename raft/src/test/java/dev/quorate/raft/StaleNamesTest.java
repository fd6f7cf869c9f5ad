package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static dev.quorate.raft.TestNode.endpointOf;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Voters that come back on each other's addresses, while their names still lead to the old ones. */
class StaleNamesTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLeaderComesOnceTheNamesAreRight(boolean stock) {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle().kill(1, 2, 3);
        for (int id = 1; id <= 3; id++) {
            quorum.network.staleNames.put(endpointOf(id), id % 3 + 1);
            quorum.node(id).actsAsStock = stock;
        }
        quorum.start(1, 2, 3).runFor(seconds(5));
        assertThat(quorum.findLeader()).isNull();
        quorum.network.staleNames.clear();
        assertThat(quorum.runUntil(() -> quorum.findLeader() != null)).isLessThan(seconds(3));
        quorum.write("b").settle();
        assertThat(quorum.node(3).values()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFollowerThatReachedAnotherFollowerFindsTheSameLeaderAgain(boolean stock) {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).kill(3);
        int epoch = quorum.leadership().epoch();
        quorum.node(2).actsAsStock = stock;
        quorum.network.staleNames.put(endpointOf(1), 2);
        quorum.start(3).runFor(seconds(2));
        quorum.network.staleNames.clear();
        assertThat(quorum.write("a").settle().leadership().epoch()).isEqualTo(epoch);
        assertThat(quorum.node(3).status().state()).isEqualTo(RaftStatus.State.FOLLOWER);
    }

    @Test
    void oneNodeIsNotTwoWitnesses() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1).write("a").settle();
        // Node 2 may be a candidate that holds the forgotten vote.
        quorum.node(2).freeze();
        quorum.network.staleNames.put(endpointOf(2), 1);
        quorum.wipe(3).start(3).runFor(seconds(2));
        assertThat(quorum.node(3).store.repairReason()).isNotNull();
        quorum.network.staleNames.clear();
        quorum.node(2).thaw();
        assertThat(quorum.settle().node(3).values()).containsExactly("a");
    }
}
