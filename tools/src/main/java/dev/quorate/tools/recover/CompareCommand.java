package dev.quorate.tools.recover;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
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
        List<BrokerVerdict> verdicts;
        try (var given = new GivenCopies()) {
            // The copies are opened first, so that the quorum has got at least as far when it is read.
            brokerCopies.forEach(path -> given.addBroker(Copy.open(path, terminal)));
            try (var quorum = cluster.connect()) {
                verdicts = new CopyComparison(quorum, terminal).of(given.brokers());
            }
        }
        int exitCode = exitCode(verdicts);
        if (json.isWanted()) {
            terminal.printJson(new Fields()
                    .with("allAgree", exitCode == ExitCode.OK)
                    .withEach("brokers", verdicts, BrokerVerdict::toFields));
        } else {
            verdicts.forEach(broker -> terminal.println("Broker " + broker.brokerId() + ": " + broker.detail()));
            terminal.println(
                    exitCode == ExitCode.OK
                            ? "Every registered broker's copy agrees with the controllers."
                            : "Not every broker is known to agree with the controllers.");
        }
        return exitCode;
    }

    private static int exitCode(List<BrokerVerdict> verdicts) {
        if (verdicts.stream().anyMatch(broker -> broker.verdict().isFault())) {
            return ExitCode.FAILED;
        }
        return verdicts.stream().allMatch(broker -> broker.verdict() == BrokerVerdict.Verdict.SAME)
                ? ExitCode.OK
                : ExitCode.DEGRADED;
    }
}
