package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.Finding;
import dev.quorate.monitor.health.QuorumHealth;
import dev.quorate.node.role.health.NodeHealth;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.broker.BrokerPartitions;
import dev.quorate.tools.cli.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Whether one node can be stopped: a voter for the quorum's sake, a broker for its partitions', a node that is both for
 * both.
 *
 * @param objections clauses; none if it can
 */
record StopAdvice(int nodeId, List<String> objections, List<Finding> gaps) {

    /** Throws for an id that the cluster does not know, which is more likely a typing error than a stopped node. */
    static StopAdvice on(int id, QuorumHealth health, QuorumView quorum, Admin admin) {
        List<String> objections = new ArrayList<>();
        List<Finding> gaps = new ArrayList<>();
        Optional<NodeHealth> own = health.replies().nodeHealth(id);
        var partitions = new BrokerPartitions(admin, id);
        boolean isBroker = own.map(NodeHealth::isBroker).orElse(false);
        if (own.isEmpty() && health.objectionToStopping(id).isEmpty()) {
            try {
                isBroker = partitions.isRegistered();
            } catch (CommandException e) {
                if (quorum.voter(id) == null) {
                    throw e;
                }
                gaps.add(Finding.notChecked(
                        Finding.Subject.PARTITIONS, "Whether node " + id + " is a broker too. " + e.getMessage()));
            }
            if (!isBroker && quorum.voter(id) == null && quorum.observer(id) == null) {
                throw new CommandException("Node " + id + " is not a voter, a registered broker or an observer. Check"
                        + " the id; the voters are "
                        + health.replication().voters().keySet() + ".");
            }
        }
        health.objectionToStopping(id).ifPresent(objections::add);
        if (isBroker) {
            health.objectionToStoppingAnyBroker().ifPresent(objections::add);
        }
        if (isBroker && objections.isEmpty()) {
            objections.addAll(
                    partitions.objectionsToStopping(health.replication().heardFrom()::contains));
            if (!admin.isAtControllers()) {
                gaps.add(Finding.notChecked(
                        Finding.Subject.PARTITIONS,
                        "Any topics that ACLs hide from this principal, since a broker does not list them."));
            }
        }
        return new StopAdvice(id, objections, gaps);
    }

    boolean approves() {
        return objections.isEmpty();
    }

    String sentence() {
        return approves()
                ? "Node " + nodeId + " can be stopped."
                : "Do not stop node " + nodeId + ": " + String.join("; ", objections) + ".";
    }
}
