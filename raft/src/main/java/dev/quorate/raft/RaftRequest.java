package dev.quorate.raft;

import java.util.List;

/** What one replica asks of another. Each is one of Kafka's requests, less its cluster id and partition name. */
public sealed interface RaftRequest {
    /**
     * Answered by {@link RaftResponse.Vote}. A pre-vote needs version 2: on an older peer, fail it as unsupported.
     *
     * @param voter whom the sender means to ask; {@link ReplicaKey#ANONYMOUS} in version 0
     */
    record Vote(int epoch, ReplicaKey candidate, ReplicaKey voter, LogPosition logEnd, boolean preVote)
            implements RaftRequest {}

    /** BeginQuorumEpoch, answered by {@link RaftResponse.Epoch}. */
    record BeginEpoch(int epoch, int leaderId, List<Endpoint> leaderEndpoints, ReplicaKey voter)
            implements RaftRequest {}

    /** EndQuorumEpoch, answered by {@link RaftResponse.Epoch}. The best successor comes first. */
    record EndEpoch(int epoch, int leaderId, List<Endpoint> leaderEndpoints, List<ReplicaKey> successors)
            implements RaftRequest {}

    /**
     * Answered by {@link RaftResponse.Fetch}.
     *
     * @param position FetchOffset and LastFetchedEpoch
     * @param highWatermark as the sender knows it: -1 for none, {@link Long#MAX_VALUE} before version 18
     */
    record Fetch(int epoch, ReplicaKey replica, LogPosition position, long highWatermark, int maxWaitMs, int maxBytes)
            implements RaftRequest {}

    /** Answered by {@link RaftResponse.FetchSnapshot}. */
    record FetchSnapshot(int epoch, ReplicaKey replica, LogPosition snapshot, long position, int maxBytes)
            implements RaftRequest {}

    /** Answered by {@link RaftResponse.DescribeQuorum}. A node in repair also sends it, to learn the log's end. */
    record DescribeQuorum() implements RaftRequest {}

    /**
     * AddRaftVoter, answered by {@link RaftResponse.Verdict}. On version 0 leave out {@code ackWhenCommitted}.
     *
     * @param voter without a directory, it means the observer that has this id
     * @param dryRun our addition: make every check and change nothing
     */
    record AddVoter(ReplicaKey voter, List<Endpoint> endpoints, int timeoutMs, boolean ackWhenCommitted, boolean dryRun)
            implements RaftRequest {}

    /** RemoveRaftVoter, answered by {@link RaftResponse.Verdict}. */
    record RemoveVoter(ReplicaKey voter, boolean dryRun) implements RaftRequest {}

    /** UpdateRaftVoter, answered by {@link RaftResponse.Epoch}. */
    record UpdateVoter(int epoch, Voter voter) implements RaftRequest {}

    /** The leader's ApiVersions request to a newcomer, answered by {@link RaftResponse.Versions}. Only ever sent. */
    record Versions() implements RaftRequest {}
}
