package dev.quorate.tools.source;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.tools.client.ClusterClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;

/**
 * Finds how far the log is committed, with proof that the node which says so still led after it was first asked. A
 * deposed leader that has not heard the news goes on naming its old high watermark, and a reader that believed it would
 * miss writes that its successor has acknowledged.
 */
final class CommittedEnd {
    private static final long CONFIRMATION_LIMIT_MS = 2_000;
    private static final long WATCH_LIMIT_MS = 5_000;
    private static final long POLL_NANOS = 20_000_000;

    /**
     * The first fetch to be counted may have been sent before we asked, and Kafka counts one again when it answers it.
     * The third was sent after that answer, by a voter that still followed this leader.
     */
    private static final int FETCHES_FOR_PROOF = 3;

    private final PartitionData first;
    private final Map<Integer, Long> lastFetchMs = new HashMap<>();
    private final Map<Integer, Integer> fetchesSeen = new HashMap<>();

    CommittedEnd(PartitionData first) {
        this.first = first;
        first.currentVoters().forEach(voter -> lastFetchMs.put(voter.replicaId(), voter.lastFetchTimestamp()));
    }

    /** Empty if the client's target gives no proof, and the leader must be looked for again. */
    static OptionalLong ask(ClusterClient client) {
        Optional<DescribeQuorumResponseData> answer =
                client.tryDescribeQuorum(CONFIRMATION_LIMIT_MS, Tags.COMMITTED_OFFSET);
        OptionalLong confirmed = answer.map(Tags.COMMITTED_OFFSET::findLong).orElse(OptionalLong.empty());
        // A stock leader confirms nothing, and one that cannot commit holds its confirmation back. A backup is needed
        // most just then.
        return confirmed.isPresent() ? confirmed : watch(client);
    }

    private static OptionalLong watch(ClusterClient client) {
        long deadline = Clock.SYSTEM.monotonicMs() + WATCH_LIMIT_MS;
        Optional<PartitionData> now = look(client);
        if (now.isEmpty()) {
            return OptionalLong.empty();
        }
        var proof = new CommittedEnd(now.get());
        while (now.isPresent() && proof.isSameLeader(now.get()) && Clock.SYSTEM.monotonicMs() < deadline) {
            if (proof.isCompleteWith(now.get())) {
                return OptionalLong.of(now.get().highWatermark());
            }
            LockSupport.parkNanos(POLL_NANOS);
            now = look(client);
        }
        return OptionalLong.empty();
    }

    private static Optional<PartitionData> look(ClusterClient client) {
        return client.tryDescribeQuorum(CONFIRMATION_LIMIT_MS).map(ClusterClient::logOf);
    }

    private boolean isSameLeader(PartitionData now) {
        return now.leaderEpoch() == first.leaderEpoch();
    }

    /** Takes the same leader's next description. Proof is a later record that has committed, or a majority's fetches. */
    boolean isCompleteWith(PartitionData now) {
        int following = 0;
        for (ReplicaState voter : now.currentVoters()) {
            Long earlier = lastFetchMs.put(voter.replicaId(), voter.lastFetchTimestamp());
            boolean fetched = earlier != null && earlier != voter.lastFetchTimestamp();
            int fetches = fetchesSeen.merge(voter.replicaId(), fetched ? 1 : 0, Integer::sum);
            // A voter in repair may have forgotten that it voted in a later epoch.
            if (voter.replicaId() == now.leaderId()
                    || (fetches >= FETCHES_FOR_PROOF && Tags.IN_REPAIR.find(voter) == null)) {
                following++;
            }
        }
        // A leader that has just been elected knows no high watermark yet.
        return now.highWatermark() > 0
                && (now.highWatermark() > firstLogEnd()
                        || following > now.currentVoters().size() / 2);
    }

    /** A leader that is removing itself is not among the voters, and then only fetches count. */
    private long firstLogEnd() {
        return first.currentVoters().stream()
                .filter(voter -> voter.replicaId() == first.leaderId())
                .mapToLong(ReplicaState::logEndOffset)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }
}
