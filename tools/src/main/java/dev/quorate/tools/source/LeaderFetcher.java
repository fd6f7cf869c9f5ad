package dev.quorate.tools.source;

import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.protocol.raft.FetchForm;
import dev.quorate.node.protocol.raft.FetchSnapshotForm;
import dev.quorate.node.protocol.raft.WireForm;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.SearchResult;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Sends Raft's two fetches to the leader as replica -1, and follows the leader when it moves. */
final class LeaderFetcher {
    private static final int MAX_BYTES = 8 << 20;
    private static final long RETRY_NANOS = 50_000_000;

    private final ClusterClient client;
    private final String clusterId;
    private SearchResult.Found leader;

    LeaderFetcher(ClusterClient client) {
        if (!client.bootstrap().isControllers()) {
            throw new CommandException("Only controllers serve the metadata log. Use --bootstrap-controller.");
        }
        this.client = client;
        this.leader = client.awaitLeader();
        this.clusterId = client.describeCluster().clusterId();
    }

    String clusterId() {
        return clusterId;
    }

    int id() {
        return quorum().leaderId();
    }

    int epoch() {
        return quorum().leaderEpoch();
    }

    /** An end of the committed log that covers every write acknowledged before this call. */
    long committedEnd() {
        return retry(() -> {
            OptionalLong end = CommittedEnd.ask(client);
            if (end.isPresent()) {
                return end.getAsLong();
            }
            findLeaderAgain();
            return null;
        });
    }

    RaftResponse.Fetch fetch(LogPosition position, long knownHighWatermark, int maxWaitMs) {
        return retry(() -> {
            var request = new RaftRequest.Fetch(
                    epoch(), ReplicaKey.ANONYMOUS, position, knownHighWatermark, maxWaitMs, MAX_BYTES);
            return ask(new FetchForm(), request, maxWaitMs);
        });
    }

    /** Repeats the attempt until it returns a result, or until the client's time limit has passed. */
    <T> T retry(Supplier<@Nullable T> attempt) {
        long deadline = Clock.SYSTEM.monotonicMs() + client.timeoutMs();
        do {
            T result = attempt.get();
            if (result != null) {
                return result;
            }
        } while (Clock.SYSTEM.monotonicMs() < deadline);
        throw new LogStalledException(client.timeoutMs());
    }

    /** Null if the leader has changed or no longer has the snapshot, and a fetch must say what to read. */
    RaftResponse.@Nullable FetchSnapshot fetchSnapshot(LogPosition snapshot, long position) {
        var request = new RaftRequest.FetchSnapshot(epoch(), ReplicaKey.ANONYMOUS, snapshot, position, MAX_BYTES);
        return ask(new FetchSnapshotForm(), request, 0);
    }

    /** After any failure that another try might mend, finds the leader afresh and returns null. */
    private <M extends RaftRequest, A extends RaftResponse, Q extends ApiMessage, R extends ApiMessage> @Nullable A ask(
            WireForm<M, A, Q, R> form, M request, int maxWaitMs) {
        Outcome<R> outcome = client.tryAt(
                leader.address(),
                form.api(),
                version -> form.writeRequest(request, clusterId, version),
                maxWaitMs + 10 * ClusterClient.BRIEF_WAIT_MS);
        if (outcome instanceof Outcome.Answered<R> answered) {
            short error = form.topLevelError(answered.response());
            if (error == Errors.CLUSTER_AUTHORIZATION_FAILED.code()) {
                throw new CommandException("Reading the metadata log needs CLUSTER_ACTION on the cluster. Ask for"
                        + " that ACL; topics, configs and acls also work without it through --bootstrap-server.");
            }
            if (error == Errors.INCONSISTENT_CLUSTER_ID.code()) {
                throw new CommandException(leader.address() + " now belongs to another cluster. Check the addresses.");
            }
            A response = error == 0 ? form.readResponse(answered.response(), "") : null;
            if (response != null && response.error() == RaftError.NONE) {
                return response;
            }
        }
        findLeaderAgain();
        return null;
    }

    private void findLeaderAgain() {
        LockSupport.parkNanos(RETRY_NANOS);
        if (client.findLeader(ClusterClient.BRIEF_WAIT_MS) instanceof SearchResult.Found found) {
            leader = found;
        }
    }

    private DescribeQuorumResponseData.PartitionData quorum() {
        return ClusterClient.logOf(leader.response());
    }
}
