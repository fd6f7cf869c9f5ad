package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadConfirmationTest {
    private final Quorum quorum = Quorum.of(1, 2, 3).ledBy(1);
    private final int epoch = quorum.leadership().epoch();

    @Test
    void takesOneRoundTripToAMajority() {
        long start = quorum.kill(3).events.now();
        assertThat(quorum.confirm(1, epoch)).isTrue();
        assertThat(quorum.events.now() - start).isEqualTo(2);
    }

    @Test
    void loneVoterConfirmsAtOnce() {
        var quorum = Quorum.of(1).ledBy(1);
        assertThat(quorum.confirm(1, quorum.leadership().epoch())).isTrue();
    }

    @Test
    void leaderThatWasFrozenAndReplacedConfirmsNothing() {
        quorum.node(1).freeze();
        quorum.runFor(seconds(1)).write("unseen").isolate(1).node(1).thaw();
        assertThat(quorum.confirm(1, epoch)).isFalse();
    }

    @Test
    void fetchesAloneConfirmNothing() {
        quorum.network.drop = (from, outbound) -> outbound.request() instanceof RaftRequest.BeginEpoch;
        assertThat(quorum.confirm(1, epoch)).isFalse();
    }

    @Test
    void answerToARoundThatBeganBeforeTheReadDoesNotCount() {
        var leader = quorum.node(1);
        leader.input(now -> leader.raft().confirmLeadership(epoch, stillLeader -> {}, now));
        quorum.network.drop = (from, outbound) -> outbound.request() instanceof RaftRequest.BeginEpoch;
        assertThat(quorum.confirm(1, epoch)).isFalse();
    }

    @Test
    void readsThatArriveTogetherShareARound() {
        var leader = quorum.node(1);
        List<Boolean> outcomes = new ArrayList<>();
        quorum.network.sent.clear();
        for (int i = 0; i < 100; i++) {
            leader.input(now -> leader.raft().confirmLeadership(epoch, outcomes::add, now));
        }
        quorum.runFor(10);
        assertThat(outcomes).hasSize(100).containsOnly(true);
        assertThat(quorum.network.sent)
                .filteredOn(RaftRequest.BeginEpoch.class::isInstance)
                .hasSize(4);
    }

    @Test
    void voterThatLostItsElectionStateConfirmsNothing() {
        quorum.kill(2).loseElectionState(3).start(3);
        assertThat(quorum.confirm(1, epoch)).isFalse();
    }

    @Test
    void followerAndEarlierEpochAreRefused() {
        assertThat(quorum.confirm(2, epoch)).isFalse();
        assertThat(quorum.confirm(1, epoch - 1)).isFalse();
    }
}
