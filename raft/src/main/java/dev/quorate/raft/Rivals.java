package dev.quorate.raft;

import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The peers that hold another history of this cluster. While there is one, this node neither leads, votes nor follows.
 *
 * <p>Refusing each other is not enough: each side may have a majority by its own count, and both would acknowledge
 * writes of which only one side's can be kept. Nothing tells which side is the real one, except a recovery.
 */
final class Rivals {
    private static final Logger LOG = LoggerFactory.getLogger(Rivals.class);

    private final Core core;
    private final Map<Integer, UUID> histories = new TreeMap<>();
    private boolean replaced;

    Rivals(Core core) {
        this.core = core;
    }

    boolean exist() {
        return !histories.isEmpty();
    }

    /** @param isPeer whether this node counts on the sender, or the sender on this node */
    void onOtherHistory(SenderInfo senderInfo, boolean isPeer) {
        ControllerInfo peer = senderInfo.controller();
        UUID theirs = senderInfo.historyId();
        // A history under which nothing has committed is only a founder's attempt, and gives way by itself.
        if (theirs == null || core.lineage.settledId() == null || (peer != null && !peer.historySettled())) {
            return;
        }
        if (peer == null || !isPeer || !core.config.mayVote() || History.replaces(core.epoch(), peer.epoch())) {
            core.lineage.reportForeign(theirs);
        } else if (histories.put(peer.nodeId(), theirs) == null) {
            replaced |= History.replaces(peer.epoch(), core.epoch());
            core.become(new Unattached(core));
            LOG.error("Node {} stops serving. {}", core.self.id(), explanation());
        }
    }

    /** A rival that has merely gone silent may still be serving, so only its own word ends the quarrel. */
    void onAgreeing(ControllerInfo peer) {
        if (exist() && histories.remove(peer.nodeId()) != null && !exist()) {
            replaced = false;
            LOG.info("Node {} serves again, since no peer holds another history any more", core.self.id());
            core.takeUpStoredRole();
        }
    }

    /**
     * What to ask at this address while searching for a leader. A voter that is a rival gets a pre-vote that nobody
     * grants, which shows it that this node counts on it. If it had been formatted as the only voter again, a mere
     * probe would leave it serving an empty cluster while the real one stays stopped.
     */
    RaftRequest probeFor(Endpoint endpoint) {
        for (int id : histories.keySet()) {
            Voter voter = core.voters().find(id);
            if (voter != null && core.endpointOf(voter).equals(endpoint)) {
                return new RaftRequest.Vote(0, core.self, voter.key(), LogPosition.ZERO, /* preVote= */ true);
            }
        }
        return Peers.PROBE;
    }

    @Nullable
    QuorumProblem problem() {
        return exist() ? new QuorumProblem(QuorumProblem.Kind.RIVAL_HISTORY, explanation()) : null;
    }

    private String explanation() {
        String finding = "Its peers hold another history of this cluster (its own is " + core.lineage.id()
                + "; theirs, by node, " + histories + "). Its data stays as it is. ";
        if (replaced) {
            return finding + "A recovery or restore has replaced its history. To let it join the recovered quorum, stop"
                    + " it. If the recovery saved a seed for it and that quorum has not had a leader yet, run 'quorate"
                    + " restore --seed FILE'. Otherwise empty and format its directory.";
        }
        return finding
                + "Decide which history to keep. Stop the nodes of the other, empty and format their directories"
                + " (without --standalone), and start them again; if they are to stay down, restart this node. If that leaves no majority, run"
                + " 'quorate storage recover' on a node that you keep.";
    }
}
