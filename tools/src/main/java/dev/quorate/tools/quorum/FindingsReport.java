package dev.quorate.tools.quorum;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.quorate.monitor.health.Finding;
import dev.quorate.tools.cli.Terminal;
import java.io.IOException;
import java.util.List;

/** Prints a health check's findings. */
final class FindingsReport {
    private FindingsReport() {}

    static void print(List<Finding> findings, Terminal terminal) {
        for (Finding finding : findings) {
            String heading = switch (finding.severity()) {
                case FAULT -> "Fault: ";
                case WARNING -> "Warning: ";
                case NOT_CHECKED -> "Not checked: ";
            };
            terminal.println(heading + finding.text());
        }
    }

    static void write(List<Finding> findings, JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("findings");
        for (Finding finding : findings) {
            json.writeStartObject();
            json.writeStringField("severity", Finding.label(finding.severity()));
            json.writeStringField("subject", Finding.label(finding.subject()));
            json.writeStringField("text", finding.text());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
