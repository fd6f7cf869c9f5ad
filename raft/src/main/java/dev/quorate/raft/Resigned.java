package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Led this epoch and never will again. It tells the voters, so that they need not wait for a time-out. */
final class Resigned implements Role {
    private final Core core;
    private final RaftRequest.EndEpoch notice;
    private final List<Voter> untold;
    private int unanswered;
    private boolean heard;

    Resigned(Core core, List<Voter> successors) {
        this.core = core;
        List<ReplicaKey> keys = new ArrayList<>();
        for (Voter successor : successors) {
            keys.add(successor.key());
        }
        notice = new RaftRequest.EndEpoch(core.epoch(), core.self.id(), core.ownAddress.announced(), keys);
        untold = new ArrayList<>(successors);
        for (Voter voter : core.voters().without(core.self.id()).voters()) {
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
    boolean isAlone() {
        return unanswered == 0 && !heard;
    }

    @Override
    public long poll() {
        long next = Core.NEVER;
        for (Iterator<Voter> remaining = untold.iterator(); remaining.hasNext(); ) {
            Voter voter = remaining.next();
            Endpoint endpoint = core.endpointOf(voter);
            long freeAt = core.peers.freeAt(endpoint, Lane.ELECTION);
            if (freeAt > core.now) {
                next = Math.min(next, freeAt);
                continue;
            }
            remaining.remove();
            // Once is enough: a voter that misses this finds out from its next fetch.
            core.peers.send(voter.id(), endpoint, Lane.ELECTION, notice, reply -> {
                unanswered--;
                heard |= reply.ok();
            });
        }
        if (isAlone()) {
            core.timer.standSoon();
        }
        return Math.min(next, core.standWhenDue());
    }
}
