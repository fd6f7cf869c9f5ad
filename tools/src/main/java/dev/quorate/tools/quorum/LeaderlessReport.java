package dev.quorate.tools.quorum;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.monitor.health.Finding;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.role.health.ReplicaReport;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.NoLeaderDiagnosis;
import dev.quorate.tools.client.NodeAnswer;
import dev.quorate.tools.client.SearchResult;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** What {@code describe} and {@code health} print when there is no leader: each node's own account, and the cause. */
final class LeaderlessReport {
    private LeaderlessReport() {}

    /** Returns the exit code. */
    static int print(SearchResult.NoLeader search, List<Finding> findings, JsonOption format, Terminal terminal) {
        if (format.isWanted()) {
            terminal.printJson(json -> write(search, findings, json));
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
                : NoLeaderDiagnosis.of(search);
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

    private static void write(SearchResult.NoLeader search, List<Finding> findings, JsonGenerator json)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("verdict", "no-leader");
        json.writeNullField("leaderId");
        json.writeStringField("cause", cause(search, findings));
        json.writeArrayFieldStart("nodes");
        for (Map.Entry<HostPort, NodeAnswer> entry : search.answers().entrySet()) {
            json.writeStartObject();
            json.writeObjectField("id", search.nodeIds().get(entry.getKey()));
            json.writeStringField("address", entry.getKey().toString());
            json.writeBooleanField("reachable", entry.getValue().hasAnswered());
            json.writeStringField("condition", NoLeaderDiagnosis.describe(entry.getValue()));
            if (entry.getValue() instanceof NodeAnswer.Reported reported) {
                json.writeStringField("role", role(reported.report()));
                json.writeNumberField("epoch", reported.report().epoch());
                json.writeNumberField("logEndOffset", reported.report().logEndOffset());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        FindingsReport.write(findings, json);
        json.writeEndObject();
    }

    private static String role(ReplicaReport report) {
        return report.state().name().toLowerCase(Locale.ROOT);
    }
}
