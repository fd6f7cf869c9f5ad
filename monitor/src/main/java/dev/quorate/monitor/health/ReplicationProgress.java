package dev.quorate.monitor.health;

import dev.quorate.raft.RaftResponse.DescribeQuorum;
import dev.quorate.raft.RaftResponse.ReplicaState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What happened between two of one leader's descriptions. A replica is up only if it has fetched between them, so one
 * that died a moment ago is never counted, and a write can commit only if one did.
 *
 * @param heardFrom the leader, and every voter and observer that fetched
 */
public record ReplicationProgress(
        int leaderId, Write write, Map<Integer, VoterCondition> voters, Set<Integer> heardFrom) {
    /** The fate of the first record after the earlier description. */
    public enum Write {
        COMMITTED,
        /** The leader's log holds records that have not committed. */
        UNCOMMITTED,
        /** The leader took a test write, and its log has not grown. */
        UNDECIDED,
        /** The leader takes no test writes, and wrote nothing of its own accord. */
        UNTESTED
    }

    /** Compares the two. {@code tookTestWrite} is whether the leader agreed to write a record between them. */
    public static ReplicationProgress between(DescribeQuorum before, DescribeQuorum after, boolean tookTestWrite) {
        int leaderId = after.leadership().leaderId();
        Write write;
        if (after.highWatermark() > logEnd(before)) {
            write = Write.COMMITTED;
        } else if (after.highWatermark() < logEnd(after)) {
            write = Write.UNCOMMITTED;
        } else {
            write = tookTestWrite ? Write.UNDECIDED : Write.UNTESTED;
        }
        // A voter that cannot store goes on fetching, and shows itself only by lacking the new record.
        long owed = write == Write.COMMITTED ? logEnd(before) + 1 : before.highWatermark();
        Set<Integer> heardFrom = fetchersBetween(before, after);
        heardFrom.add(leaderId);
        Map<Integer, Long> earlier = lastFetches(before.voters().stream());
        Map<Integer, VoterCondition> voters = new TreeMap<>();
        for (ReplicaState voter : after.voters()) {
            int id = voter.key().id();
            if (id == leaderId) {
                voters.put(id, VoterCondition.LEADER);
            } else if (voter.inRepair()) {
                voters.put(id, VoterCondition.IN_REPAIR);
            } else if (voter.lastFetchMs() == earlier.getOrDefault(id, -1L)) {
                voters.put(id, VoterCondition.DOWN);
            } else {
                voters.put(id, voter.logEndOffset() < owed ? VoterCondition.LAGGING : VoterCondition.IN_SYNC);
            }
        }
        return new ReplicationProgress(leaderId, write, voters, heardFrom);
    }

    private static Set<Integer> fetchersBetween(DescribeQuorum before, DescribeQuorum after) {
        Map<Integer, Long> earlier = lastFetches(replicas(before));
        Set<Integer> fetchers = new TreeSet<>();
        lastFetches(replicas(after)).forEach((id, fetchMs) -> {
            if (fetchMs > earlier.getOrDefault(id, -1L)) {
                fetchers.add(id);
            }
        });
        return fetchers;
    }

    /** The leader also lists a node's earlier disks. */
    private static Map<Integer, Long> lastFetches(Stream<ReplicaState> replicas) {
        Map<Integer, Long> lastFetches = new TreeMap<>();
        replicas.forEach(replica -> lastFetches.merge(replica.key().id(), replica.lastFetchMs(), Math::max));
        return lastFetches;
    }

    private static long logEnd(DescribeQuorum quorum) {
        return replicas(quorum).mapToLong(ReplicaState::logEndOffset).max().orElse(0);
    }

    private static Stream<ReplicaState> replicas(DescribeQuorum quorum) {
        return Stream.concat(quorum.voters().stream(), quorum.observers().stream());
    }

    ReplicationProgress withUnfit(Set<Integer> ids) {
        Map<Integer, VoterCondition> changed = new TreeMap<>(voters);
        for (int id : ids) {
            changed.computeIfPresent(id, (same, old) -> old == VoterCondition.IN_REPAIR ? old : VoterCondition.UNFIT);
        }
        return new ReplicationProgress(leaderId, write, changed, heardFrom);
    }

    public boolean allCount() {
        return dependable().size() == voters.size();
    }

    /** How many voters there are beyond a majority. It is negative if the leader lacks one. */
    public int spareVoters() {
        return dependable().size() - majorityOf(voters.size());
    }

    public boolean keepsMajorityWithout(int id) {
        return dependableWithout(id).size() >= majorityOf(voters.size());
    }

    public boolean canRemove(int id) {
        return dependableWithout(id).size() >= majorityOf(voters.size() - 1);
    }

    /** Each voter that cannot be counted on, as in "2 is down". */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        voters.forEach((id, condition) -> {
            if (!condition.counts()) {
                problems.add(id + " is " + condition.label().replace('-', ' '));
            }
        });
        return problems;
    }

    Set<Integer> dependableWithout(int id) {
        Set<Integer> rest = dependable();
        rest.remove(id);
        return rest;
    }

    private Set<Integer> dependable() {
        Set<Integer> dependable = new TreeSet<>();
        voters.forEach((id, condition) -> {
            if (condition.counts()) {
                dependable.add(id);
            }
        });
        return dependable;
    }

    static int majorityOf(int voters) {
        return voters / 2 + 1;
    }
}
