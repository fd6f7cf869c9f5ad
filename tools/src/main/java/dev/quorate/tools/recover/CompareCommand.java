package dev.quorate.tools.recover;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.source.LiveSourceOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Checks that the brokers hold the metadata that the controllers hold. */
@Command(
        name = "compare",
        description = "Compare each broker's copy of the metadata with what the controllers had at the same offset."
                + " Run it after a recovery or a restore.",
        footer = "%nExample:%n  quorate storage compare --bootstrap-controller localhost:9093"
                + " --broker-copy broker-101.backup"
                + "%n%nExit codes: 0 every registered broker agrees, 1 one differs or is held back, or the check"
                + " failed, 2 bad arguments, 3 one could not be compared.")
public final class CompareCommand extends Subcommand {
    @Mixin
    private LiveSourceOptions cluster = new LiveSourceOptions();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(
            names = {"-b", "--broker-copy"},
            required = true,
            paramLabel = "PATH",
            description = "A broker's metadata directory, or a fresh backup of it. Repeat it for every broker.")
    private List<Path> brokerCopies = new ArrayList<>();

    @Override
    protected int run(Terminal terminal) {
        List<BrokerVerdict> findings;
        try (var given = new GivenCopies()) {
            // The copies are opened first, so that the quorum has got at least as far when it is read.
            brokerCopies.forEach(path -> given.addBroker(Copy.open(path, terminal)));
            try (var quorum = cluster.connect()) {
                findings = new CopyComparison(quorum, terminal).of(given.brokers());
            }
        }
        int exitCode = exitCode(findings);
        if (json.isWanted()) {
            printJson(findings, exitCode == ExitCode.OK, terminal);
        } else {
            findings.forEach(finding -> terminal.println("Broker " + finding.brokerId() + ": " + finding.detail()));
            terminal.println(
                    exitCode == ExitCode.OK
                            ? "Every registered broker's copy agrees with the controllers."
                            : "Not every broker is known to agree with the controllers.");
        }
        return exitCode;
    }

    private static int exitCode(List<BrokerVerdict> findings) {
        if (findings.stream().anyMatch(finding -> finding.verdict().isFault())) {
            return ExitCode.FAILED;
        }
        return findings.stream().allMatch(finding -> finding.verdict() == BrokerVerdict.Verdict.SAME)
                ? ExitCode.OK
                : ExitCode.DEGRADED;
    }

    private static void printJson(List<BrokerVerdict> findings, boolean allAgree, Terminal terminal) {
        terminal.printJson(out -> {
            out.writeStartObject();
            out.writeBooleanField("allAgree", allAgree);
            out.writeArrayFieldStart("brokers");
            for (BrokerVerdict finding : findings) {
                out.writeStartObject();
                out.writeNumberField("id", finding.brokerId());
                out.writeStringField("verdict", finding.verdict().name());
                out.writeStringField("detail", finding.detail());
                out.writeEndObject();
            }
            out.writeEndArray();
            out.writeEndObject();
        });
    }
}
