package dev.quorate.raft.election;

import dev.quorate.raft.Endpoint;
import dev.quorate.raft.Outbound.Failure;
import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.replication.Fetcher;
import dev.quorate.raft.state.Clock;
import dev.quorate.raft.state.LocalReplica;

/**
 * Keeps a follower ready for an election. Now and then it asks the other voters for a pre-vote and for records, both in
 * epoch 0, which they refuse. The real vote, and the first fetch from its winner, then wait for no connection, handshake
 * or class loading.
 */
public final class ConnectionWarmer {
    private static final int INTERVAL_MS = 10_000;

    private final Roles roles;
    private final Clock clock;
    private final LocalReplica self;
    private final Peers peers;
    private long nextAt;

    public ConnectionWarmer(Roles roles, Clock clock, LocalReplica self, Peers peers) {
        this.roles = roles;
        this.clock = clock;
        this.self = self;
        this.peers = peers;
        // Not at once: the first writes of a new leader come first.
        nextAt = clock.now() + self.timeouts().fetchMs();
    }

    /** Needs no deadline of its own, since a working leader causes a poll several times a second. */
    void poll(Fetcher fetcher) {
        if (clock.now() < nextAt || !fetcher.hasRecentAnswer() || !roles.mayStand()) {
            return;
        }
        nextAt = clock.now() + INTERVAL_MS;
        for (Voter voter : self.otherVoters()) {
            send(voter, Lane.ELECTION, peers.voteProbe(voter));
            if (voter.id() != fetcher.leadership().leaderId()) {
                send(voter, Lane.FETCH, Peers.PROBE);
            }
        }
    }

    private void send(Voter voter, Lane lane, RaftRequest request) {
        Endpoint endpoint = self.endpointOf(voter);
        if (peers.freeAt(endpoint, lane) <= clock.now()) {
            peers.send(voter.id(), endpoint, lane, request, this::onReply);
        }
    }

    /** In a rolling restart, the voter that is down now is needed for the next election. */
    private void onReply(Reply reply) {
        if (reply.failure() == Failure.REFUSED) {
            nextAt = Math.min(nextAt, clock.now() + self.timeouts().fetchMs());
        }
    }
}
