package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.ReplicationProgress;
import dev.quorate.node.foundation.loop.Clock;
import dev.quorate.node.protocol.codec.Tags;
import dev.quorate.node.protocol.raft.DescribeQuorumForm;
import dev.quorate.raft.RaftResponse.DescribeQuorum;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.common.message.DescribeQuorumResponseData;

/**
 * Asks the leader for its description again and again, to see who fetches and what commits.
 *
 * @param last the description with which the watch ended
 */
record QuorumWatch(ReplicationProgress replication, DescribeQuorumResponseData last) {
    /** More than twice the longest that a healthy follower of either kind leaves between fetches. */
    private static final long FETCH_WATCH_MS = 1_200;

    /** A busy quorum may take this long over a write before it counts as stalled. */
    private static final long WRITE_WATCH_MS = 4_000;

    private static final long FIRST_POLL_NANOS = 2_000_000;
    private static final long LAST_POLL_NANOS = 30_000_000;

    /** The voters' conditions, for a change that must not go ahead on a guess. It writes nothing. */
    static ReplicationProgress ofFetches(ClusterClient client) {
        return watch(client, client.describeQuorum(), /* testsAWrite= */ false, ReplicationProgress::allCount)
                .orElseThrow(
                        () -> new CommandException("The leader changed while the quorum was being checked. Try again."))
                .replication();
    }

    /**
     * Watches a write commit. Empty if the leader goes meanwhile, because its successor knows nothing of earlier fetches.
     *
     * @param awaitsObservers whether to give the brokers time to fetch too
     */
    static Optional<QuorumWatch> ofAWrite(
            ClusterClient client, DescribeQuorumResponseData first, boolean awaitsObservers) {
        var observers = read(first).observers().stream()
                .filter(observer -> awaitsObservers)
                .map(observer -> observer.key().id())
                .toList();
        return watch(
                client,
                first,
                /* testsAWrite= */ true,
                seen -> seen.write() == ReplicationProgress.Write.COMMITTED
                        && seen.allCount()
                        && seen.heardFrom().containsAll(observers));
    }

    private static Optional<QuorumWatch> watch(
            ClusterClient client,
            DescribeQuorumResponseData first,
            boolean testsAWrite,
            Predicate<ReplicationProgress> isDone) {
        DescribeQuorum before = read(first);
        boolean awaitsWrite = testsAWrite;
        boolean tookTestWrite = false;
        long deadline = Clock.SYSTEM.monotonicMs() + (testsAWrite ? WRITE_WATCH_MS : FETCH_WATCH_MS);
        for (long pause = FIRST_POLL_NANOS; ; pause = Math.min(2 * pause, LAST_POLL_NANOS)) {
            long askedMs = Clock.SYSTEM.monotonicMs();
            Optional<DescribeQuorumResponseData> answer = awaitsWrite
                    ? client.tryDescribeQuorum(WRITE_WATCH_MS, Tags.TEST_WRITE)
                    : client.tryDescribeQuorum(WRITE_WATCH_MS);
            DescribeQuorum after = answer.map(QuorumWatch::read).orElse(null);
            if (after == null
                    || after.leadership().epoch() != before.leadership().epoch()) {
                return Optional.empty();
            }
            tookTestWrite |= Tags.TEST_WRITE.find(answer.get()) != null;
            ReplicationProgress seen = ReplicationProgress.between(before, after, tookTestWrite);
            if (awaitsWrite && seen.write() == ReplicationProgress.Write.COMMITTED) {
                // The slower voters get their full time for this record.
                awaitsWrite = false;
                deadline = askedMs + FETCH_WATCH_MS;
            }
            if (isDone.test(seen) || askedMs >= deadline) {
                return Optional.of(new QuorumWatch(seen, answer.get()));
            }
            LockSupport.parkNanos(pause);
        }
    }

    private static DescribeQuorum read(DescribeQuorumResponseData response) {
        return Objects.requireNonNull(new DescribeQuorumForm().readResponse(response, ""));
    }
}
