package dev.quorate.raft;

import dev.quorate.raft.Outbound.Lane;
import dev.quorate.raft.Stamp.Condition;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Probes each of some peers once. Their epochs and histories are taken in as any response's are; this only counts. */
final class Survey {
    private final Core core;
    private final List<Endpoint> unasked;
    private final int size;
    private int finished;
    private int answeredOrDead;
    private int witnesses;

    Survey(Core core, List<Endpoint> peers) {
        this.core = core;
        unasked = new ArrayList<>(peers);
        size = peers.size();
    }

    boolean isComplete() {
        return finished == size;
    }

    /** The peers that stated an epoch and have never forgotten one. */
    int witnesses() {
        return witnesses;
    }

    boolean allAreWitnesses() {
        return witnesses == size;
    }

    boolean allAnsweredOrDead() {
        return answeredOrDead == size;
    }

    long poll() {
        long next = Core.NEVER;
        for (Iterator<Endpoint> remaining = unasked.iterator(); remaining.hasNext(); ) {
            Endpoint endpoint = remaining.next();
            long freeAt = core.peers.freeAt(endpoint, Lane.ELECTION);
            if (freeAt > core.now) {
                next = Math.min(next, freeAt);
                continue;
            }
            remaining.remove();
            core.peers.send(ReplicaKey.NO_ID, endpoint, Lane.ELECTION, Peers.PROBE, this::count);
        }
        return next;
    }

    private void count(Reply reply) {
        finished++;
        boolean statedEpoch = reply.response().leadership().epoch() >= 0;
        if (statedEpoch || reply.failure() == Outbound.Failure.REFUSED) {
            answeredOrDead++;
        }
        Condition condition = reply.stamp().condition();
        if (statedEpoch && condition != Condition.AMNESIC && condition != Condition.EMPTY) {
            witnesses++;
        }
    }
}
