package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.List;
import java.util.Objects;

/**
 * Sends BeginQuorumEpoch to the voters, in numbered rounds. The first tells them of the leader. Later ones prove that
 * it still leads: a voter that accepts one sent after some moment had not voted in a later epoch at that moment.
 */
final class Announcer {
    private final Core core;
    private final Roster roster;
    private long wantedRound = 1;
    private long sentRound;

    Announcer(Core core, Roster roster) {
        this.core = core;
        this.roster = roster;
    }

    /** The number of a round of which nothing has been sent yet. */
    long nextRound() {
        wantedRound = sentRound + 1;
        return wantedRound;
    }

    long roundAcceptedByMajority() {
        return roster.majorityValue(progress -> progress.acceptedRound);
    }

    long poll() {
        long next = Core.NEVER;
        List<Progress> voters = roster.voters();
        for (int i = 0; i < voters.size(); i++) {
            Progress progress = voters.get(i);
            if (progress != roster.own()) {
                next = Math.min(next, poll(progress));
            }
        }
        return next;
    }

    private long poll(Progress progress) {
        long dueAt;
        if (progress.failedAnnouncements > 0) {
            // Each new round gets one prompt try, so that a voter that has come back is not taken for dead.
            int failures = progress.failedRound < wantedRound ? 1 : progress.failedAnnouncements;
            dueAt = progress.announcedMs + core.peers.backoffMs(failures);
        } else if (progress.acceptedRound < wantedRound) {
            dueAt = core.now;
        } else {
            // A voter that has stopped fetching may have restarted, and not know where to.
            dueAt = Math.max(progress.announcedMs, progress.lastFetchMs) + 1 + core.timeouts.checkQuorumMs() / 3;
        }
        if (dueAt > core.now) {
            return dueAt;
        }
        Endpoint endpoint = core.endpointOf(Objects.requireNonNull(progress.voter));
        long freeAt = core.peers.freeAt(endpoint, Lane.ELECTION);
        if (freeAt > core.now) {
            return freeAt;
        }
        long round = wantedRound;
        sentRound = round;
        var request =
                new RaftRequest.BeginEpoch(core.epoch(), core.self.id(), core.ownAddress.announced(), progress.key);
        core.peers.send(progress.key.id(), endpoint, Lane.ELECTION, request, reply -> onReply(progress, round, reply));
        return Core.NEVER;
    }

    private void onReply(Progress progress, long round, Reply reply) {
        progress.announcedMs = core.now;
        if (reply.ok()) {
            progress.inRepair = reply.senderInfo().diskState().inRepair();
        }
        // A voter that has forgotten its epoch would accept any leader.
        if (reply.ok() && reply.senderInfo().diskState() != SenderInfo.DiskState.LOST_VOTE) {
            progress.acceptedRound = Math.max(progress.acceptedRound, round);
            progress.failedAnnouncements = 0;
        } else {
            progress.failedRound = round;
            progress.failedAnnouncements++;
        }
    }
}
