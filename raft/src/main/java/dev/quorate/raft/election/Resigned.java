package dev.quorate.raft.election;

import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.RaftStatus;
import dev.quorate.raft.ReplicaKey;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.OwnAddress;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.peers.Reply;
import dev.quorate.raft.state.LocalReplica;
import java.util.ArrayList;
import java.util.List;

/** Led this epoch and never will again. It tells the voters, so that they need not wait for a time-out. */
public final class Resigned implements Role {
    private final Roles roles;
    private final Peers peers;
    private final ElectionTimer timer;
    private final RaftRequest.EndEpoch notice;
    private final List<Voter> untold;
    private int unanswered;
    private boolean heard;

    public Resigned(
            Roles roles,
            LocalReplica self,
            Peers peers,
            OwnAddress ownAddress,
            ElectionTimer timer,
            List<Voter> successors) {
        this.roles = roles;
        this.peers = peers;
        this.timer = timer;
        List<ReplicaKey> keys = new ArrayList<>();
        for (Voter successor : successors) {
            keys.add(successor.key());
        }
        notice = new RaftRequest.EndEpoch(roles.epoch(), self.id(), ownAddress.announced(), keys);
        untold = new ArrayList<>(successors);
        for (Voter voter : self.otherVoters()) {
            if (!keys.contains(voter.key())) {
                untold.add(voter);
            }
        }
        unanswered = untold.size();
    }

    @Override
    public RaftStatus.State state() {
        return RaftStatus.State.RESIGNED;
    }

    /** No other voter could be told, so no election will follow that needs this node's vote. */
    public boolean isAlone() {
        return unanswered == 0 && !heard;
    }

    @Override
    public long poll() {
        // Once is enough: a voter that misses this finds out from its next fetch.
        long next = peers.askEach(untold, voter -> peers.send(voter, Lane.ELECTION, notice, this::onReply));
        if (isAlone()) {
            timer.standSoon();
        }
        return Math.min(next, roles.standWhenDue());
    }

    private void onReply(Reply reply) {
        unanswered--;
        heard |= reply.ok();
    }
}
