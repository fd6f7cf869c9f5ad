package dev.quorate.raft;

import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;

/**
 * Keeps a follower ready for an election. Now and then it asks the other voters for a pre-vote and for records, both in
 * epoch 0, which they refuse. The real vote, and the first fetch from its winner, then wait for no connection, handshake
 * or class loading.
 */
final class Rehearsal {
    private static final int INTERVAL_MS = 10_000;

    private final Core core;
    private long nextAt;

    Rehearsal(Core core) {
        this.core = core;
        // Not at once: the first writes of a new leader come first.
        nextAt = core.now + core.timeouts.fetchMs();
    }

    /** Needs no deadline of its own, since a working leader causes a poll several times a second. */
    void poll(Fetcher fetcher) {
        if (core.now < nextAt || !fetcher.vouchesForLeader() || !core.mayStand()) {
            return;
        }
        nextAt = core.now + INTERVAL_MS;
        for (Voter voter : core.voters().without(core.self.id()).voters()) {
            send(
                    voter,
                    Lane.ELECTION,
                    new RaftRequest.Vote(0, core.self, voter.key(), LogPosition.ZERO, /* preVote= */ true));
            if (voter.id() != fetcher.leadership().leaderId()) {
                send(voter, Lane.FETCH, Peers.PROBE);
            }
        }
    }

    private void send(Voter voter, Lane lane, RaftRequest request) {
        Endpoint endpoint = core.endpointOf(voter);
        if (core.peers.freeAt(endpoint, lane) <= core.now) {
            core.peers.send(voter.id(), endpoint, lane, request, this::onReply);
        }
    }

    /** In a rolling restart, the voter that is down now is needed for the next election. */
    private void onReply(Reply reply) {
        if (reply.failure() == Failure.REFUSED) {
            nextAt = Math.min(nextAt, core.now + core.timeouts.fetchMs());
        }
    }
}
