package dev.quorate.monitor;

import dev.quorate.node.role.Node;
import dev.quorate.node.role.health.HealthProblem;
import dev.quorate.node.role.health.ProgressMonitor;
import dev.quorate.raft.RaftStatus;
import java.util.Optional;
import java.util.stream.Collectors;

/** Whether a node can do its job now. */
final class Readiness {
    private Readiness() {}

    /** Empty if it can. A broker needs no quorum for that, since it answers from its cache. */
    static Optional<String> obstacle(Node node) {
        RaftStatus status = node.quorum().status();
        ProgressMonitor progress = node.quorum().progress();
        for (HealthProblem problem : progress.problems()) {
            if (problem.kind().disables()) {
                return Optional.of(sentence(problem, node));
            }
        }
        if (status.repair() != null) {
            return Optional.of("This node is repairing its disk from the leader.");
        }
        if (node.replica().committed() == null) {
            return Optional.of("This node has not yet caught up with a leader.");
        }
        if (node.settings().roles().isController() && !status.leadership().hasLeader()) {
            return Optional.of("This controller knows no leader.");
        }
        long stallMs = progress.commitStallMs();
        if (node.settings().roles().isController() && stallMs > ProgressMonitor.STALL_LIMIT_MS) {
            return Optional.of("This controller has seen nothing commit for " + stallMs / 1000
                    + " s. Run 'quorate metadata-quorum health' for the cause.");
        }
        return Optional.empty();
    }

    /** What is amiss with a node that is ready all the same, a line each. */
    static String remarks(Node node) {
        return node.quorum().progress().problems().stream()
                .map(problem -> "\n" + sentence(problem, node))
                .collect(Collectors.joining());
    }

    private static String sentence(HealthProblem problem, Node node) {
        boolean isGuarded = node.settings().authorizer().className().isPresent();
        return "This node " + (isGuarded ? problem.text() : problem.fullText());
    }
}
