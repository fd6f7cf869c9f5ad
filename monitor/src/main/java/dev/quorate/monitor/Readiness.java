package dev.quorate.monitor;

import dev.quorate.node.Node;
import dev.quorate.raft.RaftStatus;
import java.util.Optional;

/** Whether a node can do its job now. */
final class Readiness {
    private Readiness() {}

    /** Empty if it can. A broker needs no quorum for that, since it answers from its cache. */
    static Optional<String> obstacle(Node node) {
        RaftStatus status = node.quorum().status();
        if (status.repair() != null) {
            return Optional.of("This node is repairing its disk from the leader.");
        }
        if (node.replica().committed() == null) {
            return Optional.of("This node has not yet caught up with a leader.");
        }
        if (node.settings().roles().isController() && !status.leadership().hasLeader()) {
            return Optional.of("This controller knows no leader.");
        }
        return Optional.empty();
    }
}
