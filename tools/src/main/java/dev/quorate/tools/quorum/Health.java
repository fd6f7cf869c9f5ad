package dev.quorate.tools.quorum;

import dev.quorate.node.loop.Clock;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Which voters the quorum can count on. It compares two of the leader's descriptions: a voter is up only if it has
 * fetched between them. So one that died a moment ago is never counted, and the tool need not reach the voters itself.
 */
record Health(QuorumView quorum, Map<Integer, Condition> voters) {
    /** More than twice the longest that a healthy follower of either kind leaves between fetches. */
    private static final long WATCH_MS = 1_200;

    private static final long POLL_NANOS = 30_000_000;

    enum Condition {
        LEADER,
        IN_SYNC,
        /** It fetches, but lacks what was committed when the watch began. */
        LAGGING,
        IN_REPAIR,
        DOWN;

        boolean counts() {
            return this == LEADER || this == IN_SYNC;
        }

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * Watches until every voter has shown itself in sync, or the time for that is up. Empty if the leader goes
     * meanwhile, because its successor knows nothing of earlier fetches.
     */
    static Optional<Health> watch(ClusterClient client, QuorumView before) {
        long deadline = Clock.SYSTEM.monotonicMs() + WATCH_MS;
        Health health = between(before, before);
        boolean lastLook = false;
        while (!health.isPerfect() && !lastLook) {
            LockSupport.parkNanos(POLL_NANOS);
            lastLook = Clock.SYSTEM.monotonicMs() >= deadline;
            Optional<QuorumView> now = client.tryDescribeQuorum(WATCH_MS).map(QuorumView::of);
            if (now.isEmpty() || now.get().epoch() != before.epoch()) {
                return Optional.empty();
            }
            health = between(before, now.get());
        }
        return Optional.of(health);
    }

    /** As {@link #watch}, for a change that must not go ahead on a guess. */
    static Health require(ClusterClient client, QuorumView before) {
        return watch(client, before).orElseThrow(Health::leaderChanged);
    }

    static CommandException leaderChanged() {
        return new CommandException("The leader changed while the quorum was being checked. Try again.");
    }

    static Health between(QuorumView before, QuorumView after) {
        Map<Integer, Condition> voters = new TreeMap<>();
        for (Member voter : after.voters()) {
            Member earlier = before.voter(voter.id());
            Condition condition;
            if (voter.id() == after.leader().id()) {
                condition = Condition.LEADER;
            } else if (voter.inRepair()) {
                condition = Condition.IN_REPAIR;
            } else if (voter.lastFetchMs() == (earlier == null ? -1 : earlier.lastFetchMs())) {
                condition = Condition.DOWN;
            } else {
                condition = voter.logEndOffset() < before.highWatermark() ? Condition.LAGGING : Condition.IN_SYNC;
            }
            voters.put(voter.id(), condition);
        }
        return new Health(after, voters);
    }

    boolean isPerfect() {
        return dependable() == voters.size();
    }

    /** How many more voters may fail. It is negative if the leader already lacks a majority. */
    int spareVoters() {
        return dependable() - majorityOf(voters.size());
    }

    boolean canStop(int id) {
        return dependableWithout(id) >= majorityOf(voters.size());
    }

    boolean canRemove(int id) {
        return dependableWithout(id) >= majorityOf(voters.size() - 1);
    }

    /** Each voter that cannot be counted on, as in "2 is down". */
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        voters.forEach((id, condition) -> {
            if (!condition.counts()) {
                problems.add(id + " is " + condition.label().replace('-', ' '));
            }
        });
        return problems;
    }

    private int dependableWithout(int id) {
        return dependable() - (voters.getOrDefault(id, Condition.DOWN).counts() ? 1 : 0);
    }

    private int dependable() {
        return (int) voters.values().stream().filter(Condition::counts).count();
    }

    private static int majorityOf(int voters) {
        return voters / 2 + 1;
    }
}
