package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.SenderInfo.DiskState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Probes each other voter once. Their epochs and histories are taken in as any response's are; this only counts. */
final class Survey {
    private final Core core;
    private final List<Voter> unasked;
    private final int size;
    private final Set<Integer> witnesses = new HashSet<>();
    private int finished;
    private int answered;

    Survey(Core core) {
        this.core = core;
        unasked = new ArrayList<>(core.voters().without(core.self.id()).voters());
        size = unasked.size();
    }

    boolean isComplete() {
        return finished == size;
    }

    /** The voters that stated an epoch and have never forgotten one. */
    Set<Integer> witnesses() {
        return witnesses;
    }

    boolean allAreWitnesses() {
        return witnesses.size() == size;
    }

    /** A refused connection is no answer: a firewall refuses on behalf of a live node too. */
    boolean allHaveAnswered() {
        return answered == size;
    }

    long poll() {
        long next = Core.NEVER;
        for (Iterator<Voter> remaining = unasked.iterator(); remaining.hasNext(); ) {
            Voter voter = remaining.next();
            Endpoint endpoint = core.endpointOf(voter);
            long freeAt = core.peers.freeAt(endpoint, Lane.ELECTION);
            if (freeAt > core.now) {
                next = Math.min(next, freeAt);
                continue;
            }
            remaining.remove();
            core.peers.send(voter.id(), endpoint, Lane.ELECTION, Peers.PROBE, reply -> count(voter, reply));
        }
        return next;
    }

    private void count(Voter voter, Reply reply) {
        finished++;
        if (reply.response().leadership().epoch() >= 0) {
            answered++;
            DiskState diskState = reply.senderInfo().diskState();
            if (diskState != DiskState.LOST_VOTE && diskState != DiskState.EMPTY) {
                witnesses.add(voter.id());
            }
        }
    }
}
