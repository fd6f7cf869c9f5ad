package dev.quorate.node.replica.recovery;

import dev.quorate.node.catalog.recovery.RecoveryHistory;
import dev.quorate.node.role.Committed;
import dev.quorate.raft.Leadership;
import dev.quorate.raft.LogPosition;
import dev.quorate.raft.Membership;
import dev.quorate.raft.RaftError;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a recovered quorum's snapshot from a broker that would lose messages by it. A Kafka broker takes whatever
 * snapshot it is offered, and then deletes the partitions that it lacks and truncates those that it gives to a replica
 * that lags. So every voter screens the fetches of brokers that still hold a log from before the recovery.
 *
 * <p>Only the Raft loop screens. Any thread may ask who is held back.
 */
public final class BrokerHoldBack {
    /** A running broker finds a new quorum within its fetch time-out and a few tries. */
    static final long LISTEN_MS = 5_000;
    /** A refused broker tries the voters in turn, so one voter may not hear of it for a few seconds. */
    static final long REMEMBER_MS = 10_000;

    /** What this voter knows of its quorum. */
    public record Quorum(long logStartOffset, Membership membership, Leadership leadership) {}

    private final BiConsumer<String, String> warn;
    private final Refused ahead = new Refused();
    private final Refused awaitingRestart = new Refused();
    private @Nullable RecoveryHistory recovery;
    private long firstHeardMs = Long.MAX_VALUE;

    /** @param warn takes a peer and its problem, on every refusal */
    public BrokerHoldBack(BiConsumer<String, String> warn) {
        this.warn = warn;
    }

    /**
     * The refusal that the fetch gets, or null if it may go on to Raft.
     *
     * @param isKafka whether the sender is one of Kafka's own nodes
     */
    public @Nullable RaftResponse screen(
            RaftRequest.Fetch fetch, boolean isKafka, Quorum quorum, @Nullable Committed committed, long nowMs) {
        int id = fetch.replica().id();
        LogPosition position = fetch.position();
        if (quorum.logStartOffset() < RecoveryHistory.LOWEST_START || id < 0 || position.endOffset() <= 0) {
            return null;
        }
        boolean isVoter = quorum.membership().voters().contains(fetch.replica());
        if (committed == null || committed.endOffset() < RecoveryHistory.LOWEST_START) {
            // Raft can lead before the snapshot is loaded. Voters must go on, or nothing would ever commit.
            return isVoter ? null : notNow(fetch, Leadership.UNKNOWN);
        }
        if (recovery == null) {
            recovery = RecoveryHistory.of(committed.image());
        }
        if (recovery == null || isOfThisHistory(position, recovery.start())) {
            return null;
        }
        if (committed.image().brokers().get(id) == null && (!isKafka || isVoter)) {
            // Neither an observer nor a controller stores messages.
            return null;
        }
        firstHeardMs = Math.min(firstHeardMs, nowMs);
        if (!recovery.keeps(position)) {
            ahead.add(id, nowMs);
            warn.accept("Broker " + id + " is held back", isAhead(id, position));
            return RaftResponse.refusing(fetch, RaftError.INCONSISTENT_CLUSTER_ID, Leadership.UNKNOWN);
        }
        if (isKafka && recovery.awaitsRestartOf(id, committed.image())) {
            awaitingRestart.add(id, nowMs);
            warn.accept(
                    "Broker " + id + " is held back",
                    "the recovery changed its partitions or its registration. Restart it: a broker that starts sets aside"
                            + " the partitions that it has lost, and one that runs would delete them. If the plan named"
                            + " topics that come back, bring their stray folders back before it starts.");
            // It needs the leader's address to register again.
            return notNow(fetch, quorum.leadership());
        }
        awaitingRestart.remove(id);
        return waitsForOthers(id, recovery, nowMs) ? notNow(fetch, Leadership.UNKNOWN) : null;
    }

    /** The brokers that this voter has lately refused as ahead of the recovery. */
    public List<Integer> brokersAhead(long nowMs) {
        return ahead.at(nowMs);
    }

    /** The brokers that this voter has lately refused until they restart. */
    public List<Integer> brokersAwaitingRestart(long nowMs) {
        return awaitingRestart.at(nowMs);
    }

    /**
     * A broker that lags may be in sync by the recovered state. If it joined while the others are held back, it would
     * lead and take messages, and then either it or the others would have to drop some.
     */
    private boolean waitsForOthers(int id, RecoveryHistory known, long nowMs) {
        if (!brokersAhead(nowMs).isEmpty()) {
            warn.accept("Broker " + id + " is held back", "it waits while another broker is ahead of the recovery.");
            return true;
        }
        return !known.sawEveryBroker() && nowMs - firstHeardMs < LISTEN_MS;
    }

    private static boolean isOfThisHistory(LogPosition position, LogPosition start) {
        return position.endOffset() >= start.endOffset() && position.epoch() >= start.epoch();
    }

    /** Of the errors that carry a leader, this is the one that no fetcher takes for the end of an epoch. */
    private static RaftResponse notNow(RaftRequest.Fetch fetch, Leadership leadership) {
        return RaftResponse.refusing(fetch, RaftError.FENCED_LEADER_EPOCH, leadership);
    }

    private static String isAhead(int id, LogPosition position) {
        return "its copy of the metadata (offset " + (position.endOffset() - 1) + ", epoch " + position.epoch()
                + ") is ahead of what the recovery kept, and this quorum's state could make it delete messages. Its"
                + " data is untouched; do not empty its directories. Stop the controllers, run 'quorate backup"
                + " --directory LOG_DIR --output broker-" + id + ".backup' on it and likewise on every other broker,"
                + " and run 'quorate storage recover' on a controller with a --broker-copy for each file.";
    }

    /** The brokers that got one kind of refusal in the last {@link #REMEMBER_MS}. */
    private static final class Refused {
        private final Map<Integer, Long> untilMs = new ConcurrentSkipListMap<>();

        void add(int id, long nowMs) {
            untilMs.values().removeIf(until -> until <= nowMs);
            untilMs.put(id, nowMs + REMEMBER_MS);
        }

        void remove(int id) {
            untilMs.remove(id);
        }

        List<Integer> at(long nowMs) {
            return untilMs.entrySet().stream()
                    .filter(entry -> nowMs < entry.getValue())
                    .map(Map.Entry::getKey)
                    .toList();
        }
    }
}
