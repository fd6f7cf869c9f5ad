package dev.quorate.raft;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers to {@link RaftRequest}s. A top-level error is the same record with {@link Leadership#UNKNOWN}. */
public sealed interface RaftResponse {
    RaftError error();

    /** The responder's view, where the message carries it. */
    default Leadership leadership() {
        return Leadership.UNKNOWN;
    }

    /** The response of the right type that refuses a request. */
    static RaftResponse refusing(RaftRequest request, RaftError error, Leadership leadership) {
        if (request instanceof RaftRequest.Fetch) {
            return new Fetch(error, leadership, -1, -1, Fetched.NOTHING);
        } else if (request instanceof RaftRequest.Vote) {
            return new Vote(error, leadership, false);
        } else if (request instanceof RaftRequest.FetchSnapshot fetch) {
            return new FetchSnapshot(error, leadership, fetch.snapshot(), -1, -1, Fetched.NOTHING.batches());
        } else if (request instanceof RaftRequest.DescribeQuorum) {
            return new DescribeQuorum(error, leadership, -1, List.of(), List.of(), VoterSet.EMPTY);
        } else if (request instanceof RaftRequest.AddVoter || request instanceof RaftRequest.RemoveVoter) {
            return new Verdict(error, null);
        } else if (request instanceof RaftRequest.Versions) {
            return new Versions(error, VersionRange.STATIC_ONLY);
        }
        return new Epoch(error, leadership);
    }

    record Vote(RaftError error, Leadership leadership, boolean granted) implements RaftResponse {}

    /** The answer to BeginQuorumEpoch, EndQuorumEpoch and UpdateRaftVoter. */
    record Epoch(RaftError error, Leadership leadership) implements RaftResponse {}

    /** Many observers may be given one instance, so its buffer must be duplicated and never consumed. */
    record Fetch(RaftError error, Leadership leadership, long highWatermark, long logStartOffset, Fetched fetched)
            implements RaftResponse {}

    /** What a Fetch yields. */
    sealed interface Fetched {
        Records NOTHING = new Records(ByteBuffer.allocate(0));

        record Records(ByteBuffer batches) implements Fetched {}

        /** The logs differ: this is the leader's nearest epoch, and where it ends. */
        record Diverging(LogPosition epochEnd) implements Fetched {}

        /** The fetcher must start from this snapshot. */
        record Snapshot(LogPosition id) implements Fetched {}
    }

    record FetchSnapshot(
            RaftError error,
            Leadership leadership,
            LogPosition snapshot,
            long totalSize,
            long position,
            ByteBuffer bytes)
            implements RaftResponse {}

    /**
     * The leader's view of every replica.
     *
     * @param nodes the voters' endpoints. Raft does not read them from a response that it receives.
     */
    record DescribeQuorum(
            RaftError error,
            Leadership leadership,
            long highWatermark,
            List<ReplicaState> voters,
            List<ReplicaState> observers,
            VoterSet nodes)
            implements RaftResponse {}

    /**
     * One replica in {@link DescribeQuorum}. Times are wall-clock, and -1 stands for unknown.
     *
     * @param inRepair our addition
     */
    record ReplicaState(ReplicaKey key, long logEndOffset, long lastFetchMs, long lastCaughtUpMs, boolean inRepair) {}

    /** How a change to the quorum ended, with the cause and the remedy if it failed. */
    record Verdict(RaftError error, @Nullable String message) implements RaftResponse {
        public static final Verdict DONE = new Verdict(RaftError.NONE, null);
    }

    /** The range of {@code kraft.version} in an ApiVersions response; 0 to 0 if it is not listed. */
    record Versions(RaftError error, VersionRange kraftVersions) implements RaftResponse {}
}
