package dev.quorate.raft;

import static dev.quorate.raft.Quorum.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.raft.RaftConfig.Participation;
import dev.quorate.raft.RaftResponse.Fetched;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ReplicationTest {
    private final Quorum quorum = Quorum.of(1, 2, 3).ledBy(1);

    @Test
    void writesReachEveryLog() {
        quorum.write("a", "b").settle();
        assertThat(quorum.nodes()).allSatisfy(node -> assertThat(node.values()).containsExactly("a", "b"));
    }

    @Test
    void nothingCommitsBeforeAFollowerHasSynced() {
        quorum.node(2).syncMs = 300;
        quorum.node(3).syncMs = 400;
        assertThat(timeToWrite("a")).isBetween(300L, 310L);
    }

    @Test
    void leaderReplicatesWhileItSyncsAndCommitsAfter() {
        quorum.node(1).syncMs = 300;
        quorum.node(2).syncMs = 200;
        quorum.node(3).syncMs = 200;
        assertThat(timeToWrite("a")).isEqualTo(300);
    }

    @Test
    void writesInARowCostEachFollowerOneFetch() {
        quorum.network.sent.clear();
        for (int i = 0; i < 50; i++) {
            quorum.write("v" + i);
        }
        assertThat(quorum.network.sent).hasSizeLessThanOrEqualTo(2 * 51);
    }

    @Test
    void followerHearsOfTheLastCommitPromptly() {
        quorum.write("a").runFor(5);
        assertThat(quorum.node(2).status().highWatermark()).isEqualTo(quorum.checker.committedOffset());
    }

    @Test
    void deposedLeaderDropsWhatNobodyElseGot() {
        quorum.write("a").isolate(1).propose(1, "lost");
        quorum.runFor(seconds(2)).write("b").heal().settle();
        assertThat(quorum.node(1).values()).containsExactly("a", "b");
    }

    @Test
    void lateAnswerFromTheLeadersOtherAddressTruncatesNothing() {
        var deposed = quorum.node(1);
        quorum.isolate(1).propose(1, "lost");
        var leader = quorum.runFor(seconds(2)).leader();
        int epoch = leader.status().leadership().epoch();
        var otherAddress = new Endpoint(TestNode.LISTENER, "alias", leader.endpoint.port());
        List<Outbound> delayed = new ArrayList<>();
        quorum.network.drop = (from, outbound) -> outbound.endpoint().equals(otherAddress) && delayed.add(outbound);
        quorum.ask(1, new RaftRequest.BeginEpoch(epoch, leader.id, List.of(otherAddress), deposed.key));
        Outbound firstFetch = delayed.get(0);
        RaftResponse diverging = quorum.ask(leader.id, firstFetch.request());

        quorum.heal().ask(1, new RaftRequest.BeginEpoch(epoch, leader.id, List.of(leader.endpoint), deposed.key));
        quorum.write("kept").settle();
        deposed.input(now -> deposed.raft().onResponse(firstFetch, diverging, SenderInfo.ABSENT, now));
        assertThat(deposed.fatal).isNull();
        assertThat(deposed.values()).containsExactly("kept");
    }

    @Test
    void syncBegunBeforeATruncationProvesNothing() {
        var deposed = quorum.node(1);
        long endOffset = quorum.isolate(1).propose(1, "lost");
        long generation = deposed.log.generation();
        quorum.runFor(seconds(2));
        deposed.syncMs = 60_000;
        quorum.heal().runUntil(() -> deposed.log.truncations == 1 && deposed.log.endOffset() == endOffset);
        deposed.input(now -> deposed.raft().onSynced(endOffset, generation, now));
        assertThat(deposed.status().durableOffset()).isLessThan(endOffset);
    }

    @Test
    void recordOfAnOlderEpochDoesNotCommitByCount() {
        quorum.isolate(1).propose(1, "old");
        quorum.kill(2, 3).runFor(seconds(4)).heal().start(2);
        quorum.network.drop = (from, outbound) -> outbound.request() instanceof RaftRequest.Fetch;
        var old = quorum.node(1).status().logEnd();
        var fetch = new RaftRequest.Fetch(quorum.leadership().epoch(), quorum.node(2).key, old, -1, 10, 100);
        assertThat(quorum.runFor(10).ask(1, fetch).error()).isEqualTo(RaftError.NONE);
        assertThat(quorum.checker.committedValues()).isEmpty();
    }

    @Test
    void divergentFetchIsNoAcknowledgement() {
        int earlierEpoch = quorum.leadership().epoch();
        quorum.transferTo(2);
        quorum.settle().kill(1, 3);
        long end = quorum.propose(2, "a");
        for (int lastEpoch : List.of(1, earlierEpoch)) {
            var fetch = new RaftRequest.Fetch(
                    quorum.runFor(10).leadership().epoch(),
                    quorum.node(3).key,
                    new LogPosition(end, lastEpoch),
                    -1,
                    0,
                    100);
            assertThat(((RaftResponse.Fetch) quorum.ask(2, fetch)).fetched()).isInstanceOf(Fetched.Diverging.class);
        }
        assertThat(quorum.checker.committedValues()).isEmpty();
    }

    @Test
    void followerBehindTheLogStartGetsASnapshot() {
        quorum.kill(3).write("a", "b").compact(1).write("c").start(3).settle();
        assertThat(quorum.node(3).snapshotsInstalled).isOne();
        assertThat(quorum.node(3).values()).containsExactly("a", "b", "c");
    }

    @Test
    void snapshotThatIsReplacedDuringTheTransferIsGivenUp() {
        quorum.kill(3).write("a").compact(1).write("b").start(3);
        quorum.runUntil(() -> quorum.network.sent.stream().anyMatch(RaftRequest.FetchSnapshot.class::isInstance));
        quorum.compact(1).settle();
        assertThat(quorum.node(3).log.newestSnapshot())
                .isEqualTo(quorum.node(1).log.newestSnapshot());
    }

    @Test
    void damagedResponseIsFetchedAgain() {
        quorum.network.tamper = response -> response instanceof RaftResponse.Fetch fetch
                ? new RaftResponse.Fetch(
                        fetch.error(),
                        fetch.leadership(),
                        fetch.highWatermark(),
                        0,
                        new Fetched.Records(ByteBuffer.allocate(Entry.SIZE).putInt(0, -1)))
                : response;
        quorum.propose(1, "a");
        assertThat(quorum.runFor(seconds(1)).node(2).values()).isEmpty();
        quorum.network.tamper = UnaryOperator.identity();
        assertThat(quorum.settle().node(2).values()).containsExactly("a");
    }

    @Test
    void observerIsNotShutOutByAnEpochThatDiedWithItsCandidate() {
        var observer = quorum.add(101, Participation.OBSERVER);
        int epoch = quorum.write("a").settle().isolate(3, 101).leadership().epoch();
        quorum.ask(3, new RaftRequest.Vote(epoch + 1, ReplicaKey.of(2), ReplicaKey.of(3), LogPosition.ZERO, false));
        quorum.runFor(seconds(5)).kill(3).heal().write("b").runFor(seconds(5));

        assertThat(quorum.leadership().epoch()).isEqualTo(epoch);
        assertThat(observer.values()).containsExactly("a", "b");
    }

    @Test
    void observerFollowsAcrossAFailoverAndNeverCounts() {
        var observer = quorum.add(101, Participation.OBSERVER);
        quorum.write("a").settle().kill(1).write("b").settle();
        assertThat(observer.values()).containsExactly("a", "b");
        assertThat(quorum.describe().observers())
                .extracting(state -> state.key().id())
                .containsExactly(101);

        int leader = quorum.leader().id;
        quorum.kill(5 - leader).propose(leader, "c");
        assertThat(quorum.runFor(seconds(2)).checker.committedValues()).containsExactly("a", "b");
    }

    @Test
    void anonymousFetcherIsServedAndNotListed() {
        quorum.write("a");
        var fetch = new RaftRequest.Fetch(
                quorum.leadership().epoch(), ReplicaKey.ANONYMOUS, LogPosition.ZERO, Long.MAX_VALUE, 500, 100);
        assertThat(((RaftResponse.Fetch) quorum.ask(1, fetch)).fetched())
                .isInstanceOfSatisfying(
                        Fetched.Records.class,
                        records -> assertThat(records.batches().hasRemaining()).isTrue());
        assertThat(quorum.describe().observers()).isEmpty();
    }

    @Test
    void thousandObserversShareOneResponseThatBringsTheRecordWithItsCommit() {
        var status = quorum.node(1).status();
        Set<RaftResponse> responses = Collections.newSetFromMap(new IdentityHashMap<>());
        AtomicInteger answered = new AtomicInteger();
        for (int id = 1000; id < 2000; id++) {
            var fetch = new RaftRequest.Fetch(
                    status.leadership().epoch(), ReplicaKey.of(id), status.logEnd(), status.highWatermark(), 500, 100);
            quorum.node(1).receive(fetch, SenderInfo.ABSENT, (response, senderInfo) -> {
                responses.add(response);
                answered.incrementAndGet();
            });
        }
        quorum.write("a").runFor(0);
        assertThat(answered).hasValue(1000);
        assertThat(responses)
                .singleElement()
                .extracting(response -> ((RaftResponse.Fetch) response).highWatermark())
                .isEqualTo(status.highWatermark() + 1);
    }

    @Test
    void silentObserverIsForgottenAfterFiveMinutes() {
        quorum.add(101, Participation.OBSERVER);
        assertThat(quorum.settle().kill(101).runFor(seconds(290)).describe().observers())
                .hasSize(1);
        assertThat(quorum.runFor(seconds(20)).describe().observers()).isEmpty();
    }

    @Test
    void fetchInTheWrongEpochOrAtTheWrongNodeIsToldWhoLeads() {
        var leadership = quorum.leadership();
        int epoch = leadership.epoch();
        assertThat(List.of(fetchFrom(1, epoch - 1), fetchFrom(1, epoch + 1), fetchFrom(2, epoch), fetchFrom(1, -1)))
                .allSatisfy(response -> assertThat(response.leadership()).isEqualTo(leadership))
                .extracting(RaftResponse::error)
                .containsExactly(
                        RaftError.FENCED_LEADER_EPOCH,
                        RaftError.UNKNOWN_LEADER_EPOCH,
                        RaftError.NOT_LEADER_OR_FOLLOWER,
                        RaftError.INVALID_REQUEST);
    }

    @Test
    void snapshotRequestsOutOfBoundsAreRefused() {
        var snapshot = quorum.write("a").compact(1).node(1).log.newestSnapshot();
        assertThat(fetchSnapshot(LogPosition.ZERO, 0)).isEqualTo(RaftError.SNAPSHOT_NOT_FOUND);
        assertThat(fetchSnapshot(snapshot, -1)).isEqualTo(RaftError.POSITION_OUT_OF_RANGE);
        assertThat(fetchSnapshot(snapshot, 1000)).isEqualTo(RaftError.POSITION_OUT_OF_RANGE);
    }

    private RaftError fetchSnapshot(LogPosition id, long position) {
        int epoch = quorum.leadership().epoch();
        return quorum.ask(1, new RaftRequest.FetchSnapshot(epoch, ReplicaKey.ANONYMOUS, id, position, 100))
                .error();
    }

    private RaftResponse fetchFrom(int id, int epoch) {
        return quorum.ask(id, new RaftRequest.Fetch(epoch, ReplicaKey.of(9), LogPosition.ZERO, -1, 0, 100));
    }

    private long timeToWrite(String value) {
        long start = quorum.events.now();
        return quorum.write(value).events.now() - start;
    }
}
