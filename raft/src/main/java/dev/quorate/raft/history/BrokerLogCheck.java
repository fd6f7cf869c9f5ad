package dev.quorate.raft.history;

import dev.quorate.raft.History;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds brokers whose copy of the log this history never wrote.
 *
 * <p>Raft would tell such a broker to truncate or to load a snapshot. It would then drop the only metadata that knows
 * its topics, and set their partitions aside. It is refused instead, and learns neither the leader nor the epoch, so
 * that it can go back to the right controllers as it is.
 */
public final class BrokerLogCheck {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerLogCheck.class);
    private static final int REPORT_INTERVAL_MS = 60_000;
    private static final int MOST_REPORTS_IN_INTERVAL = 1000;
    /** A deposed leader and its followers have found out long before. */
    private static final int LONGEST_STALE_MS = 15_000;

    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final LocalHistory history;
    private final Set<Integer> reported = new HashSet<>();
    private long forgetReportsAt;
    private int overtakenInEpoch = -1;
    private long overtakenAt;

    public BrokerLogCheck(Clock clock, LocalReplica self, ReplicatedLog log, LocalHistory history) {
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.history = history;
    }

    /**
     * The error for a fetch that must learn nothing, or null if it may go on.
     *
     * @param current this node's epoch, and the leader that it knows
     */
    public @Nullable RaftError screen(RaftRequest.Fetch fetch, SenderInfo senderInfo, Leadership current) {
        LogPosition position = fetch.position();
        // Controllers are left to Raft: they hold uncommitted records as a matter of course, and guard the rest.
        // No replica has records of epoch 0: that is how a reader of history asks for all that is kept.
        if (senderInfo.controller() != null
                || position.endOffset() <= 0
                || position.epoch() <= 0
                || self.voters().contains(fetch.replica())) {
            return null;
        }
        String evidence = evidenceAgainst(fetch, current);
        if (evidence != null) {
            report(fetch, evidence);
            return RaftError.INCONSISTENT_CLUSTER_ID;
        }
        // Until it has seen a commit, this node cannot tell in which epoch its history begins. A foreign broker would
        // meanwhile take up a founder's epoch, and be told to drop its whole log.
        return log.committedOffset() == 0 && position.epoch() < current.epoch() ? RaftError.OTHER : null;
    }

    private @Nullable String evidenceAgainst(RaftRequest.Fetch fetch, Leadership current) {
        LogPosition position = fetch.position();
        int firstEpoch = History.firstEpochOf(history.settledId());
        if (position.epoch() < firstEpoch) {
            return "this quorum was founded in epoch " + firstEpoch;
        }
        if (!current.hasLeader()) {
            return null;
        }
        if (position.epoch() > current.epoch()) {
            return hasOutlastedALaterEpoch(current) ? "this quorum is only in epoch " + current.epoch() : null;
        }
        return current.leaderId() == self.id() ? evidenceInLog(fetch, current) : null;
    }

    /** A later epoch may only mean that this node has missed an election. The broker ignores it meanwhile. */
    private boolean hasOutlastedALaterEpoch(Leadership current) {
        if (overtakenInEpoch != current.epoch()) {
            overtakenInEpoch = current.epoch();
            overtakenAt = clock.now();
        }
        return clock.now() - overtakenAt >= LONGEST_STALE_MS;
    }

    private @Nullable String evidenceInLog(RaftRequest.Fetch fetch, Leadership current) {
        LogPosition position = fetch.position();
        LogPosition epochEnd = log.endOfEpoch(position.epoch());
        if (epochEnd == null || position.endOffset() <= epochEnd.endOffset()) {
            return null;
        }
        if (position.epoch() == current.epoch()) {
            return "this leader has written only up to offset " + epochEnd.endOffset();
        }
        // A broker may hold the uncommitted end of an earlier epoch, and must drop that. It must not drop a commit.
        return fetch.highWatermark() != Long.MAX_VALUE && fetch.highWatermark() > epochEnd.endOffset()
                ? "it has seen a commit at offset " + fetch.highWatermark() + ", which this quorum has lost"
                : null;
    }

    private void report(RaftRequest.Fetch fetch, String evidence) {
        if (clock.now() >= forgetReportsAt) {
            forgetReportsAt = clock.now() + REPORT_INTERVAL_MS;
            reported.clear();
        }
        if (reported.size() < MOST_REPORTS_IN_INTERVAL
                && reported.add(fetch.replica().id())) {
            LOG.error(
                    "Node {} is refused, and its data stays as it is: its metadata log ends at offset {} of epoch {},"
                            + " but {}. It holds another history of this cluster. Bring back the controllers that wrote"
                            + " it, or stop these and run 'quorate storage recover' with that node's copy. If its"
                            + " topics are not wanted, empty and format its directories.",
                    fetch.replica().id(),
                    fetch.position().endOffset(),
                    fetch.position().epoch(),
                    evidence);
        }
    }
}
