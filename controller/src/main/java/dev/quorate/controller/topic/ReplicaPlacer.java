package dev.quorate.controller.topic;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the brokers for new partitions. In order of precedence: a partition's replicas spread evenly over the racks,
 * fenced brokers come last and never lead, a topic spreads evenly over the brokers, and what is left over goes to the
 * brokers that carry least in the whole cluster.
 *
 * <p>Ties fall at random, so that the partitions which one broker leads have many different followers to fail over to.
 * One placer serves one request and counts what it has placed so far.
 */
final class ReplicaPlacer {
    /** A broker that can take replicas, with what it carries already. */
    record Candidate(int id, @Nullable String rack, boolean fenced, int replicas, int leaders) {}

    // A cost packs the criteria into one long, the weightiest on top. The cluster-wide count takes the low 32 bits.
    private static final long ONE_IN_TOPIC = 1L << 32;
    private static final long FENCED = 1L << 46;
    private static final long ONE_IN_RACK = 1L << 47;
    private static final long NEVER = 1L << 62;
    private static final long IN_TOPIC_BITS = FENCED - ONE_IN_TOPIC;

    /** Each replica is chosen from among all the brokers, and this many comparisons take some tens of milliseconds. */
    static final long MAX_COMPARISONS = 50_000_000;

    private final RandomGenerator random;
    private final int[] ids;
    private final int[] racks;
    private final long[] leaderCosts;
    private final long[] replicaCosts;
    private final long[] rackCosts;
    private final boolean anyUnfenced;
    private long comparisons;

    ReplicaPlacer(List<Candidate> candidates, RandomGenerator random) {
        this.random = random;
        ids = new int[candidates.size()];
        racks = new int[ids.length];
        leaderCosts = new long[ids.length];
        replicaCosts = new long[ids.length];
        Map<@Nullable String, Integer> rackNumbers = new HashMap<>();
        boolean unfenced = false;
        for (int i = 0; i < ids.length; i++) {
            Candidate candidate = candidates.get(i);
            ids[i] = candidate.id();
            racks[i] = rackNumbers.computeIfAbsent(candidate.rack(), rack -> rackNumbers.size());
            leaderCosts[i] = candidate.leaders() + (candidate.fenced() ? NEVER : 0);
            replicaCosts[i] = candidate.replicas() + (candidate.fenced() ? FENCED : 0);
            unfenced |= !candidate.fenced();
        }
        rackCosts = new long[rackNumbers.size()];
        anyUnfenced = unfenced;
    }

    /** The replicas of each new partition of one topic, preferred leader first. */
    int[][] place(int partitions, int replicationFactor) {
        requireBrokers(replicationFactor);
        requireTime((long) partitions * replicationFactor);
        for (int i = 0; i < ids.length; i++) {
            leaderCosts[i] &= ~IN_TOPIC_BITS;
            replicaCosts[i] &= ~IN_TOPIC_BITS;
        }
        // All leaders first: the choice of followers can then make up for the replicas that leading brings.
        int[][] placed = new int[partitions][];
        for (int i = 0; i < partitions; i++) {
            int leader = cheapest(leaderCosts);
            leaderCosts[leader] += ONE_IN_TOPIC + 1;
            replicaCosts[leader] += ONE_IN_TOPIC + 1;
            placed[i] = new int[replicationFactor];
            placed[i][0] = leader;
        }
        for (int[] replicas : placed) {
            addFollowers(replicas);
        }
        return placed;
    }

    /** Takes the leader's position among the candidates in the first slot, and leaves broker ids in all. */
    private void addFollowers(int[] replicas) {
        occupy(replicas[0]);
        for (int slot = 1; slot < replicas.length; slot++) {
            int follower = cheapest(replicaCosts);
            replicaCosts[follower] += ONE_IN_TOPIC + 1;
            occupy(follower);
            replicas[slot] = follower;
        }
        for (int slot = 0; slot < replicas.length; slot++) {
            int chosen = replicas[slot];
            replicaCosts[chosen] -= NEVER;
            rackCosts[racks[chosen]] = 0;
            replicas[slot] = ids[chosen];
        }
    }

    private void occupy(int candidate) {
        replicaCosts[candidate] += NEVER;
        rackCosts[racks[candidate]] += ONE_IN_RACK;
    }

    private int cheapest(long[] costs) {
        long least = Long.MAX_VALUE;
        for (int i = 0; i < costs.length; i++) {
            least = Math.min(least, costs[i] + rackCosts[racks[i]]);
        }
        int at = random.nextInt(costs.length);
        while (costs[at] + rackCosts[racks[at]] != least) {
            at = at + 1 == costs.length ? 0 : at + 1;
        }
        return at;
    }

    private void requireTime(long replicas) {
        if (comparisons + replicas * ids.length > MAX_COMPARISONS) {
            throw new PolicyViolationException(
                    "Among " + ids.length + " brokers, one request can place " + MAX_COMPARISONS / ids.length
                            + " replicas. Split the request, and grow a large topic by adding partitions.");
        }
        comparisons += replicas * ids.length;
    }

    private void requireBrokers(int replicationFactor) {
        if (!anyUnfenced) {
            throw new InvalidReplicationFactorException(
                    "No broker can lead a new partition: each one is fenced, stopping or fully cordoned, or none has"
                            + " registered. Start a broker and try again.");
        }
        if (replicationFactor > ids.length) {
            throw new InvalidReplicationFactorException("Replication factor " + replicationFactor + " needs "
                    + replicationFactor + " brokers, but only " + ids.length
                    + " can take replicas. Lower the factor or add brokers.");
        }
    }
}
