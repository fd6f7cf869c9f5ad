package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.Finding;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.role.health.ReplicaReport;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.NoLeaderDiagnosis;
import dev.quorate.tools.client.NodeAnswer;
import dev.quorate.tools.client.SearchResult;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** What {@code describe} and {@code health} print when there is no leader: each node's own account, and the cause. */
final class LeaderlessReport {
    private LeaderlessReport() {}

    /** Returns the exit code. */
    static int print(SearchResult.NoLeader search, List<Finding> findings, JsonOption format, Terminal terminal) {
        if (format.isWanted()) {
            terminal.printJson(verdict(cause(search, findings))
                    .withEach("nodes", search.answers().keySet(), address -> toFields(address, search))
                    .withEach("findings", findings, FindingsReport::toFields));
        } else if (search.answers().values().stream().anyMatch(NodeAnswer::hasAnswered)) {
            terminal.println("There is no leader. " + cause(search, findings));
            table(search).printTo(terminal);
            FindingsReport.print(findings, terminal);
        } else {
            throw new CommandException(NoLeaderDiagnosis.of(search));
        }
        return ExitCode.FAILED;
    }

    /** Voters that have moved look like voters that are down, and the advice to start them would mislead. */
    private static String cause(SearchResult.NoLeader search, List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.subject() == Finding.Subject.ADDRESSES)
                ? "The voters cannot find one another."
                : NoLeaderDiagnosis.of(search, !findings.isEmpty());
    }

    private static Table table(SearchResult.NoLeader search) {
        Table table = new Table("NodeId", "Address", "Role", "Epoch", "LogEndOffset", "Condition");
        search.answers().forEach((address, answer) -> {
            Object id = Objects.requireNonNullElse(search.nodeIds().get(address), "-");
            if (answer instanceof NodeAnswer.Reported reported) {
                ReplicaReport report = reported.report();
                table.row(
                        id,
                        address,
                        role(report),
                        report.epoch(),
                        report.logEndOffset(),
                        NoLeaderDiagnosis.describe(answer));
            } else {
                table.row(id, address, "-", "-", "-", NoLeaderDiagnosis.describe(answer));
            }
        });
        return table;
    }

    static Fields verdict(String cause) {
        return new Fields().with("verdict", "no-leader").with("leaderId", null).with("cause", cause);
    }

    private static Fields toFields(HostPort address, SearchResult.NoLeader search) {
        NodeAnswer answer = Objects.requireNonNull(search.answers().get(address));
        Fields node = new Fields()
                .with("id", search.nodeIds().get(address))
                .with("address", address)
                .with("reachable", answer.hasAnswered())
                .with("condition", NoLeaderDiagnosis.describe(answer));
        if (answer instanceof NodeAnswer.Reported reported) {
            ReplicaReport report = reported.report();
            node.with("role", role(report)).with("epoch", report.epoch()).with("logEndOffset", report.logEndOffset());
        }
        return node;
    }

    private static String role(ReplicaReport report) {
        return report.state().name().toLowerCase(Locale.ROOT);
    }
}
