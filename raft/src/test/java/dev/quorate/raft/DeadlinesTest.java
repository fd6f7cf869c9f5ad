package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Fetched;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.replication.FetchSize;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Slow disks, slow links and slow leaders, on simulated time. */
class DeadlinesTest {
    /** A save syncs a file and then its directory. */
    private static void setSyncMs(TestNode node, int syncMs) {
        node.syncMs = syncMs;
        node.saveMs = 2 * syncMs;
    }

    private static long failOverFromAFreeze(Quorum quorum) {
        TestNode frozen = quorum.leader();
        frozen.freeze();
        long tookMs = quorum.runUntil(() -> quorum.findLeader() != null);
        frozen.thaw();
        return tookMs;
    }

    private static void writeSteadily(Quorum quorum, int leaderId) {
        for (int i = 0; i < 120; i++) {
            assertThat(quorum.propose(leaderId, "steady " + i)).isPositive();
            quorum.runFor(1000 + quorum.random.nextInt(2000));
        }
    }

    @ParameterizedTest
    @CsvSource({"800, 3, 0", "3000, 3, 0", "800, 5, 0", "3000, 5, 0", "800, 3, 2", "3000, 3, 2", "3000, 3, 3"})
    void anElectionEndsOnSlowDisks(int syncMs, int size, int onlyFastId) {
        for (int seed = 0; seed < 10; seed++) {
            int[] ids = size == 3 ? new int[] {1, 2, 3} : new int[] {1, 2, 3, 4, 5};
            var quorum = new Quorum(seed, Quorum.Kind.STATIC, ids).ledBy(1);
            quorum.nodes().stream().filter(node -> node.id != onlyFastId).forEach(node -> setSyncMs(node, syncMs));
            quorum.kill(1).runFor(30L * syncMs);
            Leadership elected = quorum.leadership();
            assertThat(quorum.write("a").runFor(seconds(120)).write("b").leadership())
                    .isEqualTo(elected);
        }
    }

    @Test
    void aVoterThatCannotWinDoesNotHoldBackOneThatCan() {
        for (int seed = 0; seed < 10; seed++) {
            var quorum = new Quorum(seed, Quorum.Kind.STATIC, 1, 2, 3, 4).ledBy(4);
            quorum.nodes().forEach(node -> setSyncMs(node, 800));
            // Node 3 measures its disk in an election. After it, no other voter has the addresses of a majority.
            assertThat(quorum.kill(4).leader().id).isEqualTo(1);
            quorum.kill(1).restartWith(List.of(1, 2, 3), 2).restartWith(List.of(1, 3, 4), 4);
            quorum.network.drop = (from, outbound) -> from == 3;
            assertThat(quorum.runFor(seconds(30)).heal().leader().id).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {800, 3000})
    void aQuorumIsFoundedOnSlowDisks(int syncMs) {
        for (int seed = 0; seed < 10; seed++) {
            var quorum = new Quorum(seed, Quorum.Kind.STATIC, 1, 2, 3);
            quorum.nodes().forEach(node -> setSyncMs(node, syncMs));
            quorum.start(1, 2, 3).runFor(30L * syncMs).write("a").settle();
            assertThat(quorum.node(3).values()).containsExactly("a");
        }
    }

    @Test
    void aLeaderThatIsNoSlowerThanTheOthersStays() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        Leadership before = quorum.leadership();
        quorum.nodes().forEach(node -> setSyncMs(node, node.id == 1 ? 3300 : 3000));
        writeSteadily(quorum, 1);
        assertThat(quorum.leadership()).isEqualTo(before);
    }

    @Test
    void failoverIsQuickAgainOnceTheDisksAre() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        quorum.nodes().forEach(node -> setSyncMs(node, 3000));
        quorum.kill(1).start(1).runFor(seconds(60)).write("a");
        quorum.nodes().forEach(node -> setSyncMs(node, 1));
        assertThat(failOverFromAFreeze(quorum.runFor(seconds(60)))).isLessThan(600);
    }

    private static long bytesIn(RaftResponse response) {
        if (response instanceof RaftResponse.Fetch fetch && fetch.fetched() instanceof Fetched.Records records) {
            return records.batches().remaining();
        }
        return response instanceof RaftResponse.FetchSnapshot chunk
                ? chunk.bytes().remaining()
                : 0;
    }

    @Test
    void recordsThatTakeLongerThanEveryTimeOutCostNoElection() {
        var quorum = Quorum.of(1, 2, 3).ledBy(1);
        Leadership before = quorum.leadership();
        quorum.network.transferMs = response -> bytesIn(response) > 0 ? seconds(20) : 0;
        assertThat(quorum.write("a", "b").leadership()).isEqualTo(before);
    }

    @Test
    void aSnapshotArrivesOverASlowLink() {
        var quorum = Quorum.dynamic(1, 2, 3).ledBy(1).write("a", "b", "c", "d").compact(1);
        quorum.network.transferMs = response -> bytesIn(response) > 0 ? seconds(5) : 0;
        TestNode observer = quorum.add(101, Participation.OBSERVER);
        quorum.runUntil(() -> observer.status().leadership().hasLeader());
        quorum.runUntil(() -> observer.snapshotsInstalled > 0
                || !observer.status().leadership().hasLeader());
        assertThat(observer.values()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void theFetchSizeFollowsTheLink() {
        var size = new FetchSize(new RaftConfig(
                ReplicaKey.of(1),
                Participation.OBSERVER,
                TestNode.LISTENER,
                List.of(),
                VoterSet.EMPTY,
                List.of(),
                Timeouts.DEFAULTS,
                1_000_000));
        var arrived = new Reply(new RaftResponse.Epoch(RaftError.NONE, Leadership.UNKNOWN), SenderInfo.ABSENT, null);
        size.onReply(arrived, seconds(10));
        assertThat(size.bytes()).isEqualTo(100_000);
        size.onReply(Reply.failed(Peers.PROBE, Outbound.Failure.TIMED_OUT), seconds(2));
        assertThat(size.bytes()).isEqualTo(25_000);
        for (int i = 0; i < 6; i++) {
            size.onReply(arrived, 1);
        }
        assertThat(size.bytes()).isEqualTo(1_000_000);
    }

    private static Quorum ledByStockKafka(Timeouts timeouts) {
        var quorum = Quorum.of(1, 2, 3);
        quorum.timeouts = timeouts;
        quorum.ledBy(1).node(1).actsAsStock = true;
        return quorum.runFor(seconds(1));
    }

    @ParameterizedTest
    @ValueSource(ints = {700, 1800})
    void aStockLeaderMayPause(int pauseMs) {
        var quorum = ledByStockKafka(Timeouts.DEFAULTS);
        Leadership before = quorum.leadership();
        quorum.node(1).freeze();
        quorum.runFor(pauseMs).node(1).thaw();
        assertThat(quorum.write("a").leadership()).isEqualTo(before);
    }

    @Test
    void aStockLeaderIsGivenKafkasTimeOutOrTheOperators() {
        assertThat(failOverFromAFreeze(ledByStockKafka(Timeouts.DEFAULTS))).isBetween(1850L, 2100L);
        assertThat(failOverFromAFreeze(ledByStockKafka(Timeouts.DEFAULTS.withFetchMs(600))))
                .isLessThan(700);
    }

    @Test
    void aDeadStockLeaderIsReplacedAtOnce() {
        var quorum = ledByStockKafka(Timeouts.DEFAULTS).kill(1);
        assertThat(quorum.runUntil(() -> quorum.findLeader() != null)).isLessThan(100);
    }
}
