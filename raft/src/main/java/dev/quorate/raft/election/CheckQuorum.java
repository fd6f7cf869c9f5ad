package dev.quorate.raft.election;

import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.replication.Replicator;
import dev.quorate.raft.state.AdaptiveTimeouts;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import dev.quorate.raft.state.ReplicatedLog;

/**
 * Takes a leader out of office that cannot commit: because no majority fetches from it, or because its disk fails it.
 * Otherwise clients would keep waiting on it. Safety does not rest on this.
 */
final class CheckQuorum {
    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private final ReplicatedLog log;
    private final AdaptiveTimeouts adaptive;
    private final ElectionTimer timer;
    private final Replicator replicator;
    private final HandOver handOver;
    private final DiskStallDetector stalls = new DiskStallDetector();

    /** Less the slack, which is known only once this node's victory has been stored. */
    private long checkAt;

    private long diskCheckedAt;
    private long committedAtDiskCheck = -1;

    CheckQuorum(
            Roles roles,
            Clock clock,
            LocalReplica self,
            ReplicatedLog log,
            AdaptiveTimeouts adaptive,
            ElectionTimer timer,
            Replicator replicator,
            HandOver handOver) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
        this.log = log;
        this.adaptive = adaptive;
        this.timer = timer;
        this.replicator = replicator;
        this.handOver = handOver;
        checkAt = clock.now() + self.timeouts().checkQuorumMs();
        diskCheckedAt = clock.now();
    }

    long deadline() {
        return checkAt + adaptive.slackMs();
    }

    /** Returns whether this node still leads. */
    boolean check() {
        long heardAt = replicator.tracker().majorityHeardAt();
        checkAt = heardAt + self.timeouts().checkQuorumMs();
        if (heardAt < 0 || clock.now() >= heardAt + adaptive.checkQuorumMs()) {
            roles.resign(
                    replicator.tracker().successors(ReplicaKey.NO_ID), "a majority of the voters has stopped fetching");
            return false;
        }
        if (clock.now() >= diskCheckedAt + self.timeouts().checkQuorumMs() / 2) {
            checkOwnDisk();
        }
        return true;
    }

    /** Nothing commits that this node cannot sync or cannot read back, and another might do better. */
    private void checkOwnDisk() {
        long highWatermark = replicator.highWatermark();
        if (stalls.hasStalled(log.endOffset(), replicator.tracker().majorityEndOffset(), log.durableOffset())) {
            makeWay("its disk has stalled");
        } else if (replicator.fetches().hasFailedToReadSince(diskCheckedAt)
                && highWatermark == committedAtDiskCheck
                && highWatermark < log.endOffset()) {
            makeWay("it cannot read records that the voters need");
        }
        diskCheckedAt = clock.now();
        committedAtDiskCheck = highWatermark;
    }

    private void makeWay(String reason) {
        timer.stayOutOfNextElection();
        handOver.begin(reason);
    }
}
