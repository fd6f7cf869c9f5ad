package dev.quorate.raft;

/**
 * How long Raft waits, in milliseconds. On slow disks it adds some slack to these.
 *
 * @param fetchMs of silence from the leader, after which a voter seeks election
 * @param stockFetchMs the same while the leader is stock Kafka
 * @param checkQuorumMs without a fetch from a majority, after which the leader resigns. Safety never rests on it.
 * @param electionMs that a round of votes may take, stretched at random up to double
 * @param electionBackoffMaxMs the longest pause between rounds that were lost
 * @param requestMs that a request may take, beyond any time for which it asks to be parked
 * @param retryBackoffMs before a failed request is sent again
 */
public record Timeouts(
        int fetchMs,
        int stockFetchMs,
        int checkQuorumMs,
        int electionMs,
        int electionBackoffMaxMs,
        int requestMs,
        int retryBackoffMs) {
    public static final Timeouts DEFAULTS = new Timeouts(500, 2000, 3000, 500, 500, 2000, 20);

    public Timeouts {
        if (fetchMs < 1 || stockFetchMs < 1 || checkQuorumMs < 1 || electionMs < 1 || requestMs < 1) {
            throw new IllegalArgumentException("The quorum's fetch, election and request timeouts must be positive");
        }
    }

    /** Applies {@code controller.quorum.fetch.timeout.ms}, from which the check-quorum time follows as in Kafka. */
    public Timeouts withFetchMs(int ms) {
        int checkQuorum = (int) Math.min(Integer.MAX_VALUE, ms * 3L / 2);
        return new Timeouts(ms, ms, checkQuorum, electionMs, electionBackoffMaxMs, requestMs, retryBackoffMs);
    }

    public Timeouts withElectionMs(int ms) {
        return new Timeouts(fetchMs, stockFetchMs, checkQuorumMs, ms, electionBackoffMaxMs, requestMs, retryBackoffMs);
    }

    public Timeouts withElectionBackoffMaxMs(int ms) {
        return new Timeouts(fetchMs, stockFetchMs, checkQuorumMs, electionMs, ms, requestMs, retryBackoffMs);
    }

    public Timeouts withRequestMs(int ms) {
        return new Timeouts(fetchMs, stockFetchMs, checkQuorumMs, electionMs, electionBackoffMaxMs, ms, retryBackoffMs);
    }

    public Timeouts withRetryBackoffMs(int ms) {
        return new Timeouts(fetchMs, stockFetchMs, checkQuorumMs, electionMs, electionBackoffMaxMs, requestMs, ms);
    }

    /**
     * How long the leader may park a voter's fetch. This is the heartbeat by which each knows that the other lives.
     */
    public int fetchWaitMs() {
        return Math.max(1, Math.min(500, fetchMs / 5));
    }
}
