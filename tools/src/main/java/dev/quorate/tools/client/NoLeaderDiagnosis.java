package dev.quorate.tools.client;

import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.protocol.Outcome;
import dev.quorate.node.role.health.ReplicaReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Explains why a search found no leader. */
public final class NoLeaderDiagnosis {
    private NoLeaderDiagnosis() {}

    /** The likely cause and its remedy, in one line. */
    public static String of(SearchResult.NoLeader search) {
        return of(search, /* faultsAreListed= */ false);
    }

    /** The same, for a report that may go on to list the findings of a health check. */
    public static String of(SearchResult.NoLeader search, boolean faultsAreListed) {
        Collection<NodeAnswer> answers = search.answers().values();
        if (answers.stream().noneMatch(NodeAnswer::hasAnswered)) {
            return nothingAnswers(search);
        }
        if (answers.contains(new NodeAnswer.WaitingBroker())) {
            return "The brokers are up, but no active controller answers them."
                    + " Ask with --bootstrap-controller to see each controller.";
        }
        if (answers.stream().anyMatch(NodeAnswer::followsALeader)) {
            return "Some controllers still follow a leader that does not answer here."
                    + " It has just failed, or this machine cannot reach its advertised address.";
        }
        if (answers.stream().noneMatch(NodeAnswer.Reported.class::isInstance)) {
            for (NodeAnswer answer : answers) {
                if (answer instanceof NodeAnswer.Refusing refusing) {
                    return "A controller refuses to describe the quorum: " + refusing.reason();
                }
            }
            return "The controllers that answer know no leader. Check that a majority of the voters is running.";
        }
        return missingMajority(search, faultsAreListed);
    }

    private static String missingMajority(SearchResult.NoLeader search, boolean faultsAreListed) {
        if (search.voters().isEmpty()) {
            return "The controllers that answer know no voters. Check controller.quorum.voters, or start the"
                    + " controllers in controller.quorum.bootstrap.servers. A new dynamic quorum needs one that was"
                    + " formatted with --standalone or --initial-controllers.";
        }
        Set<Integer> down = new TreeSet<>(search.voters());
        Set<Integer> inRepair = new TreeSet<>();
        search.answers().forEach((address, answer) -> {
            Integer id = search.nodeIds().get(address);
            if (id != null && answer.hasAnswered()) {
                down.remove(id);
            }
            if (answer instanceof NodeAnswer.Reported reported
                    && reported.report().repair() != null
                    && search.voters().contains(id)) {
                inRepair.add(id);
            }
        });
        int voters = search.voters().size();
        int able = voters - down.size() - inRepair.size();
        if (able > voters / 2 && faultsAreListed) {
            return "A majority of the listed voters is up, and the findings say what may hold them back.";
        }
        if (able > voters / 2) {
            return "A majority of the listed voters is up. Unless an election is under way, they cannot reach one"
                    + " another, or are held back by a fault that 'metadata-quorum health' reports.";
        }
        return "Only " + able + " of " + voters + " voters can vote" + (inRepair.isEmpty() ? "" : " freely") + ", and "
                + (voters / 2 + 1) + " are needed."
                + (inRepair.isEmpty()
                        ? ""
                        : " In repair, and so voting only where that is provably safe: " + inRepair + ".")
                + (down.isEmpty()
                        ? " See each one's log for the way to recover."
                        : " Start the ones that do not answer: " + down + ".");
    }

    private static String nothingAnswers(SearchResult.NoLeader search) {
        List<String> failures = new ArrayList<>();
        String remedy = "Check the address, and that the node is running.";
        for (Map.Entry<HostPort, NodeAnswer> entry : search.answers().entrySet()) {
            failures.add(entry.getKey() + " (" + describe(entry.getValue()) + ")");
            if (entry.getValue() instanceof NodeAnswer.Unreachable failed
                    && (failed.cause() == Outcome.Cause.AUTHENTICATION_FAILED
                            || failed.cause() == Outcome.Cause.RESET)) {
                remedy = "Check the security settings in --command-config.";
            }
        }
        return "Nothing answers at " + String.join(", ", failures) + ". " + remedy;
    }

    /** A node's condition in a few words. */
    public static String describe(NodeAnswer answer) {
        if (answer instanceof NodeAnswer.Reported reported) {
            ReplicaReport report = reported.report();
            return report.repair() == null ? "up" : "in repair: " + report.repair();
        }
        if (answer instanceof NodeAnswer.Unreachable failed) {
            return failed.cause() == Outcome.Cause.REFUSED ? "connection refused" : failed.detail();
        }
        if (answer instanceof NodeAnswer.Refusing refusing) {
            return "up; refuses to tell: " + refusing.reason();
        }
        if (answer instanceof NodeAnswer.StockStandby) {
            return "up; stock Kafka tells no more";
        }
        return answer instanceof NodeAnswer.WaitingBroker ? "up; waits for a controller" : "no answer";
    }
}
