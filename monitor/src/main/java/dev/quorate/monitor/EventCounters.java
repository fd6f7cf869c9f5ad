package dev.quorate.monitor;

import dev.quorate.image.RiskyElection;
import dev.quorate.node.role.Node;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The counts that cannot be read from a node's state, because they are of what has happened to it. */
record EventCounters(AtomicLong leaderChanges, ElectionLog uncleanElections, ElectionLog eligibleReplicaElections) {
    /** Only before the node starts. */
    static EventCounters follow(Node node) {
        var leaderChanges = new AtomicLong();
        node.quorum().addListener(leadership -> leaderChanges.addAndGet(leadership.hasLeader() ? 1 : 0));
        return new EventCounters(
                leaderChanges, follow(node, RiskyElection.UNCLEAN), follow(node, RiskyElection.FROM_ELIGIBLE_REPLICAS));
    }

    private static ElectionLog follow(Node node, RiskyElection kind) {
        var elections =
                new ElectionLog(kind, node.platform().queries(), LoggerFactory.getLogger(ElectionLog.class)::warn);
        if (node.settings().roles().isController()) {
            node.replica().addListener(elections);
        }
        return elections;
    }
}
