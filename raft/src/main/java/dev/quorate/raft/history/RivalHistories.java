package dev.quorate.raft.history;

import dev.quorate.raft.ControllerInfo;
import dev.quorate.raft.Endpoint;
import dev.quorate.raft.History;
import dev.quorate.raft.QuorumProblem;
import dev.quorate.raft.RaftRequest;
import dev.quorate.raft.SenderInfo;
import dev.quorate.raft.Voter;
import dev.quorate.raft.peers.Peers;
import dev.quorate.raft.state.LocalReplica;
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
public final class RivalHistories {
    private static final Logger LOG = LoggerFactory.getLogger(RivalHistories.class);

    private final LocalReplica self;
    private final LocalHistory history;
    private final Peers peers;
    private final Map<Integer, UUID> histories = new TreeMap<>();
    private boolean replaced;

    public RivalHistories(LocalReplica self, LocalHistory history, Peers peers) {
        this.self = self;
        this.history = history;
        this.peers = peers;
    }

    public boolean exist() {
        return !histories.isEmpty();
    }

    /**
     * Returns whether the sender is a new rival, so that this node must stop serving.
     *
     * @param isPeer whether this node counts on the sender, or the sender on this node
     * @param epoch this node's
     */
    public boolean onOtherHistory(SenderInfo senderInfo, boolean isPeer, int epoch) {
        ControllerInfo peer = senderInfo.controller();
        UUID theirs = senderInfo.historyId();
        // A history under which nothing has committed is only a founder's attempt, and gives way by itself.
        if (theirs == null || history.settledId() == null || (peer != null && !peer.historySettled())) {
            return false;
        }
        if (peer == null || !isPeer || !self.isController() || History.replaces(epoch, peer.epoch())) {
            history.reportForeign(theirs);
        } else if (histories.put(peer.nodeId(), theirs) == null) {
            replaced |= History.replaces(peer.epoch(), epoch);
            return true;
        }
        return false;
    }

    /**
     * Returns whether that was the last rival, so that this node may serve again. A rival that has merely gone silent
     * may still be serving, so only a message from it that shows no other history counts.
     */
    public boolean onAgreeing(ControllerInfo peer) {
        if (exist() && histories.remove(peer.nodeId()) != null && !exist()) {
            replaced = false;
            LOG.info("Node {} serves again, since no peer holds another history any more", self.id());
            return true;
        }
        return false;
    }

    /**
     * What to ask at this address while searching for a leader. A voter that is a rival gets a pre-vote that nobody
     * grants, which shows it that this node counts on it. If it had been formatted as the only voter again, a mere
     * probe would leave it serving an empty cluster while the real one stays stopped.
     */
    public RaftRequest probeFor(Endpoint endpoint) {
        for (int id : histories.keySet()) {
            Voter voter = self.voters().find(id);
            if (voter != null && self.endpointOf(voter).equals(endpoint)) {
                return peers.voteProbe(voter);
            }
        }
        return Peers.PROBE;
    }

    public @Nullable QuorumProblem problem() {
        return exist() ? new QuorumProblem(QuorumProblem.Kind.RIVAL_HISTORY, explanation()) : null;
    }

    public String explanation() {
        String finding = "Its peers hold another history of this cluster (its own is " + history.id()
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
