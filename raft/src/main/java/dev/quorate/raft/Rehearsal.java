package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;

/**
 * Keeps a follower ready for an election. Now and then it asks the other voters for a pre-vote in epoch 0, which they
 * refuse, so that a real one waits for no connection, handshake or class loading.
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
            Endpoint endpoint = core.endpointOf(voter);
            if (core.peers.freeAt(endpoint, Lane.ELECTION) <= core.now) {
                var request = new RaftRequest.Vote(0, core.self, voter.key(), LogPosition.ZERO, /* preVote= */ true);
                core.peers.send(voter.id(), endpoint, Lane.ELECTION, request, reply -> {});
            }
        }
    }
}
