package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.Finding;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Terminal;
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

    static Fields toFields(Finding finding) {
        return new Fields()
                .with("severity", Finding.label(finding.severity()))
                .with("subject", Finding.label(finding.subject()))
                .with("text", finding.text());
    }
}
