package dev.quorate.monitor;

import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.protocol.leader.LeaderRequest;
import dev.quorate.node.protocol.leader.TrafficClass;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import dev.quorate.node.role.Node;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.RaftResponse.ReplicaState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.message.DescribeQuorumResponseData;

/** The leader's view of voters and observers. It is asked for only while someone is looking, and never waited for long. */
final class PeerView {
    private static final long FRESH_MS = 500;
    private static final long WAIT_MS = 250;
    private static final DescribeQuorumForm FORM = new DescribeQuorumForm();

    /** {@code silenceMs} is -1 for a replica that has never fetched from this leader. */
    record Peer(int id, boolean isVoter, long lag, long silenceMs, boolean inRepair) {}

    private final Node node;
    private List<Peer> last = List.of();
    private long lastAskedMs = -FRESH_MS;

    PeerView(Node node) {
        this.node = node;
    }

    /** Empty without a leader that answers. For one thread. */
    List<Peer> current() {
        long nowMs = node.platform().clock().monotonicMs();
        if (nowMs - lastAskedMs >= FRESH_MS) {
            lastAskedMs = nowMs;
            last = node.quorum().status().leadership().hasLeader() ? ask() : List.of();
        }
        return last;
    }

    private List<Peer> ask() {
        var answer = new CompletableFuture<Outcome<DescribeQuorumResponseData>>();
        var request = new LeaderRequest<>(
                Apis.DESCRIBE_QUORUM,
                version -> DescribeQuorumForm.question(),
                DescribeQuorumResponseData::errorCode,
                WAIT_MS);
        node.leaderChannel().send(TrafficClass.CONTROL, request, answer::complete);
        answer.completeOnTimeout(new Outcome.Failed<>(Outcome.Cause.TIMED_OUT, ""), 2 * WAIT_MS, TimeUnit.MILLISECONDS);
        RaftResponse.DescribeQuorum quorum =
                answer.join() instanceof Outcome.Answered<DescribeQuorumResponseData> answered
                        ? FORM.readResponse(answered.response(), "")
                        : null;
        return quorum == null ? List.of() : peers(quorum);
    }

    /** The leader's own entry has the furthest log and its present time. */
    private static List<Peer> peers(RaftResponse.DescribeQuorum quorum) {
        List<ReplicaState> replicas = new ArrayList<>(quorum.voters());
        replicas.addAll(quorum.observers());
        long logEnd =
                replicas.stream().mapToLong(ReplicaState::logEndOffset).max().orElse(0);
        long nowMs =
                replicas.stream().mapToLong(ReplicaState::lastFetchMs).max().orElse(0);
        List<Peer> peers = new ArrayList<>();
        for (ReplicaState replica : replicas) {
            peers.add(new Peer(
                    replica.key().id(),
                    peers.size() < quorum.voters().size(),
                    logEnd - Math.max(0, replica.logEndOffset()),
                    replica.lastFetchMs() < 0 ? -1 : nowMs - replica.lastFetchMs(),
                    replica.inRepair()));
        }
        return peers;
    }
}
