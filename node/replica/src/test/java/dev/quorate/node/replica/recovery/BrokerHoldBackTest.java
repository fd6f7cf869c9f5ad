package dev.quorate.node.replica.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.image.MetadataImage;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.node.catalog.recovery.LogSpan;
import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.VersionRange;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class BrokerHoldBackTest {
    private static final LogPosition START = new LogPosition(5_000_000_000L, 200_000);
    private static final LogPosition KEPT = new LogPosition(50, 5);
    private static final LogPosition AHEAD = new LogPosition(51, 5);
    private static final Leadership LEADER = new Leadership(200_001, 1, null);
    private static final BrokerHoldBack.Quorum QUORUM = new BrokerHoldBack.Quorum(
            START.endOffset(),
            new Membership(0, new VoterSet(List.of(new Voter(ReplicaKey.of(1), List.of(), VersionRange.SUPPORTED)))),
            LEADER);

    private final List<String> log = new ArrayList<>();
    private final BrokerHoldBack holdBack = new BrokerHoldBack((peer, problem) -> log.add(peer + ": " + problem));
    private @Nullable MetadataImage image;
    private long nowMs;

    private void recover(Set<Integer> mustRestart, boolean sawEveryBroker) {
        var recovery =
                new RecoveryHistory(START, List.of(new LogSpan(LogPosition.ZERO, KEPT)), mustRestart, sawEveryBroker);
        image = MetadataImage.EMPTY.apply(recovery.records()).apply(registration(101, 7));
        assertThat(RecoveryHistory.of(image)).isEqualTo(recovery);
    }

    private static RegisterBrokerRecord registration(int id, long epoch) {
        return new RegisterBrokerRecord(
                id, epoch, new UUID(1, epoch), List.of(), List.of(), null, false, false, false, List.of(), null);
    }

    private @Nullable RaftResponse fetch(int id, LogPosition position, boolean isKafka) {
        var request = new RaftRequest.Fetch(position.epoch(), ReplicaKey.of(id), position, -1, 0, 1);
        Committed committed = image == null ? null : new Committed(image, START.endOffset(), START.epoch(), 0, 0);
        return holdBack.screen(request, isKafka, QUORUM, committed, nowMs);
    }

    @Test
    void aBrokerThatIsAheadLearnsNoLeaderAndTheLogSaysWhatToDo() {
        recover(Set.of(), true);
        assertThat(fetch(101, KEPT, true)).isNull();
        assertThat(fetch(101, START, true)).isNull();

        LogPosition ofAnotherRecovery = new LogPosition(START.endOffset() + 9, START.epoch() - 1);
        for (LogPosition position : List.of(AHEAD, new LogPosition(50, 6), new LogPosition(51, 4), ofAnotherRecovery)) {
            for (int id : List.of(101, 102)) {
                RaftResponse refusal = fetch(id, position, true);
                assertThat(refusal.error()).isEqualTo(RaftError.INCONSISTENT_CLUSTER_ID);
                assertThat(refusal.leadership()).isEqualTo(Leadership.UNKNOWN);
            }
        }
        assertThat(log.get(0)).contains("Broker 101 is held back", "offset 50, epoch 5", "quorate storage recover");
    }

    @Test
    void observersToolsAndEmptyNodesPass() {
        recover(Set.of(), false);
        assertThat(fetch(201, AHEAD, false)).isNull();
        assertThat(fetch(ReplicaKey.NO_ID, AHEAD, true)).isNull();
        assertThat(fetch(102, LogPosition.ZERO, true)).isNull();
    }

    @Test
    void onlyVotersPassUntilTheSnapshotIsLoaded() {
        assertThat(fetch(101, AHEAD, true)).isNotNull();
        assertThat(fetch(1, START, false)).isNull();
    }

    @Test
    void aBrokerThatLagsWaitsWhileAnotherMayBeAhead() {
        recover(Set.of(), false);
        assertThat(fetch(101, KEPT, true)).isNotNull();
        nowMs += BrokerHoldBack.LISTEN_MS - 1;
        fetch(102, AHEAD, true);
        nowMs += BrokerHoldBack.REMEMBER_MS - 1;
        assertThat(fetch(101, KEPT, true)).isNotNull();
        assertThat(holdBack.brokersAhead(nowMs)).containsExactly(102);
        nowMs++;
        assertThat(holdBack.brokersAhead(nowMs)).isEmpty();
        assertThat(fetch(101, KEPT, true)).isNull();
    }

    @Test
    void aBrokerThatLosesPartitionsPassesOnceItHasRestarted() {
        recover(Set.of(101, 102), true);
        assertThat(fetch(101, KEPT, true).leadership()).isEqualTo(LEADER);
        assertThat(fetch(102, KEPT, true)).isNotNull();
        assertThat(log.get(0)).contains("Restart it");

        image = image.apply(registration(101, START.endOffset() + 3));
        assertThat(holdBack.brokersAwaitingRestart(nowMs)).containsExactly(101, 102);
        assertThat(fetch(101, KEPT, true)).isNull();
        assertThat(holdBack.brokersAwaitingRestart(nowMs)).containsExactly(102);
    }
}
