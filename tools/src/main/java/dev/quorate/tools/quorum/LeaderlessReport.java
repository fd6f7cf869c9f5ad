package dev.quorate.tools.quorum;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.monitor.health.Finding;
import dev.quorate.node.foundation.settings.HostPort;
import dev.quorate.node.role.checkup.ReplicaReport;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Table;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.Diagnosis;
import dev.quorate.tools.client.Sighting;
import dev.quorate.tools.client.Survey;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** What {@code describe} and {@code health} print when there is no leader: each node's own account, and the cause. */
final class LeaderlessReport {
    private LeaderlessReport() {}

    /** Returns the exit code. */
    static int print(Survey.Leaderless survey, List<Finding> findings, JsonOption format, Terminal terminal) {
        if (format.isWanted()) {
            terminal.printJson(json -> write(survey, findings, json));
        } else if (survey.sightings().values().stream().anyMatch(Sighting::hasAnswered)) {
            terminal.println("There is no leader. " + cause(survey, findings));
            table(survey).printTo(terminal);
            FindingsReport.print(findings, terminal);
        } else {
            throw new CommandException(Diagnosis.of(survey));
        }
        return ExitCode.FAILED;
    }

    /** Voters that have moved look like voters that are down, and the advice to start them would mislead. */
    private static String cause(Survey.Leaderless survey, List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.subject() == Finding.Subject.ADDRESSES)
                ? "The voters cannot find one another."
                : Diagnosis.of(survey);
    }

    private static Table table(Survey.Leaderless survey) {
        Table table = new Table("NodeId", "Address", "Role", "Epoch", "LogEndOffset", "Condition");
        survey.sightings().forEach((address, sighting) -> {
            Object id = Objects.requireNonNullElse(survey.nodeIds().get(address), "-");
            if (sighting instanceof Sighting.Reported reported) {
                ReplicaReport report = reported.report();
                table.row(
                        id, address, role(report), report.epoch(), report.logEndOffset(), Diagnosis.describe(sighting));
            } else {
                table.row(id, address, "-", "-", "-", Diagnosis.describe(sighting));
            }
        });
        return table;
    }

    private static void write(Survey.Leaderless survey, List<Finding> findings, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("verdict", "no-leader");
        json.writeNullField("leaderId");
        json.writeStringField("cause", cause(survey, findings));
        json.writeArrayFieldStart("nodes");
        for (Map.Entry<HostPort, Sighting> entry : survey.sightings().entrySet()) {
            json.writeStartObject();
            json.writeObjectField("id", survey.nodeIds().get(entry.getKey()));
            json.writeStringField("address", entry.getKey().toString());
            json.writeBooleanField("reachable", entry.getValue().hasAnswered());
            json.writeStringField("condition", Diagnosis.describe(entry.getValue()));
            if (entry.getValue() instanceof Sighting.Reported reported) {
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
