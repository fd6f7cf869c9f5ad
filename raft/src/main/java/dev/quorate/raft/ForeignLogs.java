package dev.quorate.raft;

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
final class ForeignLogs {
    private static final Logger LOG = LoggerFactory.getLogger(ForeignLogs.class);
    private static final int REPORT_INTERVAL_MS = 60_000;
    private static final int MOST_REPORTS_IN_INTERVAL = 1000;
    /** A deposed leader and its followers have found out long before. */
    private static final int LONGEST_STALE_MS = 15_000;

    private final Core core;
    private final Set<Integer> reported = new HashSet<>();
    private long forgetReportsAt;
    private int overtakenInEpoch = -1;
    private long overtakenAt;

    ForeignLogs(Core core) {
        this.core = core;
    }

    /** The error for a fetch that must learn nothing, or null if it may go on. */
    @Nullable
    RaftError screen(RaftRequest.Fetch fetch, SenderInfo senderInfo) {
        LogPosition position = fetch.position();
        // Controllers are left to Raft: they hold uncommitted records as a matter of course, and guard the rest.
        // No replica has records of epoch 0: that is how a reader of history asks for all that is kept.
        if (senderInfo.controller() != null
                || position.endOffset() <= 0
                || position.epoch() <= 0
                || core.voters().contains(fetch.replica())) {
            return null;
        }
        String evidence = evidenceAgainst(fetch);
        if (evidence != null) {
            report(fetch, evidence);
            return RaftError.INCONSISTENT_CLUSTER_ID;
        }
        // Until it has seen a commit, this node cannot tell in which epoch its history begins. A foreign broker would
        // meanwhile take up a founder's epoch, and be told to drop its whole log.
        return core.ledger.committedOffset() == 0 && position.epoch() < core.epoch() ? RaftError.OTHER : null;
    }

    private @Nullable String evidenceAgainst(RaftRequest.Fetch fetch) {
        LogPosition position = fetch.position();
        int firstEpoch = History.firstEpochOf(core.lineage.settledId());
        if (position.epoch() < firstEpoch) {
            return "this quorum was founded in epoch " + firstEpoch;
        }
        if (!core.leadership().hasLeader()) {
            return null;
        }
        if (position.epoch() > core.epoch()) {
            return hasOutlastedALaterEpoch() ? "this quorum is only in epoch " + core.epoch() : null;
        }
        return core.role() instanceof Leader ? evidenceInLog(fetch) : null;
    }

    /** A later epoch may only mean that this node has missed an election. The broker ignores it meanwhile. */
    private boolean hasOutlastedALaterEpoch() {
        if (overtakenInEpoch != core.epoch()) {
            overtakenInEpoch = core.epoch();
            overtakenAt = core.now;
        }
        return core.now - overtakenAt >= LONGEST_STALE_MS;
    }

    private @Nullable String evidenceInLog(RaftRequest.Fetch fetch) {
        LogPosition position = fetch.position();
        LogPosition epochEnd = core.ledger.log.endOfEpoch(position.epoch());
        if (epochEnd == null || position.endOffset() <= epochEnd.endOffset()) {
            return null;
        }
        if (position.epoch() == core.epoch()) {
            return "this leader has written only up to offset " + epochEnd.endOffset();
        }
        // A broker may hold the uncommitted end of an earlier epoch, and must drop that. It must not drop a commit.
        return fetch.highWatermark() != Long.MAX_VALUE && fetch.highWatermark() > epochEnd.endOffset()
                ? "it has seen a commit at offset " + fetch.highWatermark() + ", which this quorum has lost"
                : null;
    }

    private void report(RaftRequest.Fetch fetch, String evidence) {
        if (core.now >= forgetReportsAt) {
            forgetReportsAt = core.now + REPORT_INTERVAL_MS;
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
