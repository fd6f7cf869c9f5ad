package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.Finding;
import dev.quorate.monitor.health.QuorumHealth;
import dev.quorate.monitor.health.ReplicationProgress;
import dev.quorate.monitor.health.VoterCondition;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code health} prints when there is a leader.
 *
 * @param advice null unless a node is to be stopped
 */
record HealthReport(
        QuorumHealth health, QuorumView quorum, @Nullable StopAdvice advice) {

    int exitCode() {
        if (advice != null) {
            return advice.approves() ? ExitCode.OK : ExitCode.FAILED;
        }
        return switch (health.verdict()) {
            case HEALTHY -> ExitCode.OK;
            case DEGRADED, UNCONFIRMED -> ExitCode.DEGRADED;
            case STALLED -> ExitCode.FAILED;
        };
    }

    void print(Terminal terminal) {
        ReplicationProgress replication = health.replication();
        terminal.println("The quorum is " + Finding.label(health.verdict())
                + (replication.allCount() ? "" : ": voter " + String.join(", ", replication.problems())) + ".");
        terminal.println("Controller " + quorum.leader().id() + " leads in epoch " + quorum.epoch() + ". " + outlook());
        Table table = new Table("NodeId", "Condition", "LogEndOffset", "Lag", "Runs");
        replication.voters().forEach((id, condition) -> {
            Replica voter = quorum.requireVoter(id);
            table.row(id, condition.label(), voter.logEndOffset(), quorum.lag(voter), software(id));
        });
        table.printTo(terminal);
        FindingsReport.print(findings(), terminal);
        if (advice != null) {
            terminal.println(advice.sentence());
        }
    }

    private String outlook() {
        int spare = health.failuresTolerated();
        return switch (health.verdict()) {
            case HEALTHY, DEGRADED ->
                "The quorum can take " + (spare == 0 ? "no" : spare) + " more failure" + (spare == 1 ? "." : "s.");
            case UNCONFIRMED -> "A majority follows it, but no write was seen.";
            case STALLED ->
                health.replication().spareVoters() < 0
                        ? "It lacks a majority, so it cannot commit."
                        : "It commits nothing.";
        };
    }

    Fields toFields() {
        Fields report = new Fields()
                .with("verdict", Finding.label(health.verdict()))
                .with("leaderId", quorum.leader().id())
                .with("leaderEpoch", quorum.epoch())
                .with("failuresTolerated", health.failuresTolerated());
        if (advice != null) {
            report.with("canStop", advice.approves()).with("advice", advice.sentence());
        }
        List<Fields> voters = new ArrayList<>();
        for (Map.Entry<Integer, VoterCondition> voter :
                health.replication().voters().entrySet()) {
            int id = voter.getKey();
            voters.add(new Fields()
                    .with("id", id)
                    .with("condition", voter.getValue().label())
                    .with("lag", quorum.lag(quorum.requireVoter(id)))
                    .with("runs", software(id)));
        }
        return report.with("voters", voters).withEach("findings", findings(), FindingsReport::toFields);
    }

    private String software(int id) {
        return health.replies().software(id).label();
    }

    private List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(health.findings());
        if (advice != null) {
            findings.addAll(advice.gaps());
        }
        return findings;
    }
}
