package dev.quorate.raft.replication;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;
import java.util.List;
import java.util.Objects;

/**
 * Sends BeginQuorumEpoch to the voters, in numbered rounds. The first tells them of the leader. Later ones prove that
 * it still leads: a voter that accepts one sent after some moment had not voted in a later epoch at that moment.
 */
final class BeginEpochSender {
    private final Clock clock;
    private final LocalReplica self;
    private final Peers peers;
    private final OwnAddress ownAddress;
    private final ProgressTracker tracker;
    private final int epoch;
    private long wantedRound = 1;
    private long sentRound;

    BeginEpochSender(
            Clock clock, LocalReplica self, Peers peers, OwnAddress ownAddress, ProgressTracker tracker, int epoch) {
        this.clock = clock;
        this.self = self;
        this.peers = peers;
        this.ownAddress = ownAddress;
        this.tracker = tracker;
        this.epoch = epoch;
    }

    /** The number of a round of which nothing has been sent yet. */
    long nextRound() {
        wantedRound = sentRound + 1;
        return wantedRound;
    }

    long roundAcceptedByMajority() {
        return tracker.majorityValue(progress -> progress.acceptedRound);
    }

    long poll() {
        long next = Clock.NEVER;
        List<Progress> voters = tracker.voters();
        for (int i = 0; i < voters.size(); i++) {
            Progress progress = voters.get(i);
            if (progress != tracker.own()) {
                next = Math.min(next, poll(progress));
            }
        }
        return next;
    }

    private long poll(Progress progress) {
        long dueAt;
        if (progress.failedBeginEpochs > 0) {
            // Each new round gets one prompt try, so that a voter that has come back is not taken for dead.
            int failures = progress.failedRound < wantedRound ? 1 : progress.failedBeginEpochs;
            dueAt = progress.lastBeginEpochMs + peers.backoffMs(failures);
        } else if (progress.acceptedRound < wantedRound) {
            dueAt = clock.now();
        } else {
            // A voter that has stopped fetching may have restarted, and not know where to.
            dueAt = Math.max(progress.lastBeginEpochMs, progress.lastFetchMs)
                    + 1
                    + self.timeouts().checkQuorumMs() / 3;
        }
        if (dueAt > clock.now()) {
            return dueAt;
        }
        Endpoint endpoint = self.endpointOf(Objects.requireNonNull(progress.voter));
        long freeAt = peers.freeAt(endpoint, Lane.ELECTION);
        if (freeAt > clock.now()) {
            return freeAt;
        }
        long round = wantedRound;
        sentRound = round;
        var request = new RaftRequest.BeginEpoch(epoch, self.id(), ownAddress.announced(), progress.key);
        peers.send(progress.key.id(), endpoint, Lane.ELECTION, request, reply -> onReply(progress, round, reply));
        return Clock.NEVER;
    }

    private void onReply(Progress progress, long round, Reply reply) {
        progress.lastBeginEpochMs = clock.now();
        if (reply.ok()) {
            progress.inRepair = reply.senderInfo().diskState().inRepair();
        }
        // A voter that has forgotten its epoch would accept any leader, and so confirm the stale reads of a deposed
        // one.
        if (reply.ok() && reply.senderInfo().diskState() != SenderInfo.DiskState.LOST_VOTE) {
            progress.acceptedRound = Math.max(progress.acceptedRound, round);
            progress.failedBeginEpochs = 0;
        } else {
            progress.failedRound = round;
            progress.failedBeginEpochs++;
        }
    }
}
