package dev.quorate.tools.quorum;

import dev.quorate.node.role.health.ReplicaReport;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.client.ClusterClient;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.PartitionData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.jspecify.annotations.Nullable;

/**
 * The quorum at one moment, as its leader described it.
 *
 * @param leader also in {@code voters}, unless it is removing itself
 */
record QuorumView(
        Replica leader,
        int epoch,
        long highWatermark,
        List<Replica> voters,
        List<Replica> observers,
        boolean isQuorate) {

    /** A replica that had the leader's whole log this recently is running and caught up. */
    private static final long CAUGHT_UP_MS = 2_000;

    static QuorumView of(DescribeQuorumResponseData response) {
        PartitionData partition = ClusterClient.logOf(response);
        List<Replica> voters = members(partition.currentVoters(), response);
        List<Replica> observers = members(partition.observers(), response);
        Replica leader = latest(voters, partition.leaderId());
        if (leader == null) {
            leader = latest(observers, partition.leaderId());
        }
        if (leader == null) {
            throw new CommandException("Leader " + partition.leaderId() + " is leaving the quorum. Try again.");
        }
        return new QuorumView(
                leader,
                partition.leaderEpoch(),
                partition.highWatermark(),
                voters,
                observers,
                ReplicaReport.from(response) != null);
    }

    @Nullable
    Replica voter(int id) {
        return latest(voters, id);
    }

    /** Of the observers with this id, the one that fetched last: the leader also lists its earlier disks. */
    @Nullable
    Replica observer(int id) {
        return latest(observers, id);
    }

    boolean hasCaughtUpObserver(int id) {
        Replica observer = observer(id);
        return observer != null
                && !observer.inRepair()
                && observer.lastCaughtUpMs() >= 0
                && lagMs(observer) < CAUGHT_UP_MS;
    }

    Replica requireVoter(int id) {
        Replica voter = voter(id);
        if (voter == null) {
            throw new CommandException("Controller " + id + " is not a voter. The voters are "
                    + voters.stream().map(Replica::id).sorted().toList() + ".");
        }
        return voter;
    }

    boolean isDynamic() {
        return voters.get(0).hasDirectoryId();
    }

    long lag(Replica member) {
        return leader.logEndOffset() - member.logEndOffset();
    }

    /** The voter that is furthest behind. */
    Replica slowestVoter() {
        Replica slowest = leader;
        for (Replica voter : voters) {
            if (voter.logEndOffset() < slowest.logEndOffset()) {
                slowest = voter;
            }
        }
        return slowest;
    }

    /** How long ago the member last had the leader's whole log, or -1 if it never has. */
    long lagMs(Replica member) {
        return member.lastCaughtUpMs() < 0 ? -1 : leader.lastCaughtUpMs() - member.lastCaughtUpMs();
    }

    private static List<Replica> members(List<ReplicaState> states, DescribeQuorumResponseData response) {
        List<Replica> members = new ArrayList<>();
        for (ReplicaState state : states) {
            members.add(Replica.of(state, response.nodes().find(state.replicaId())));
        }
        return members;
    }

    private static @Nullable Replica latest(List<Replica> members, int id) {
        Replica latest = null;
        for (Replica member : members) {
            if (member.id() == id && (latest == null || member.lastFetchMs() > latest.lastFetchMs())) {
                latest = member;
            }
        }
        return latest;
    }
}
