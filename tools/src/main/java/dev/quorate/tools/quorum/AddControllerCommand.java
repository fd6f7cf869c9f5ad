package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "add-controller",
        description = {
            "Makes a running controller a voter.",
            "Name it by id, or give its own settings file as --command-config on its own machine."
        },
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 add-controller -i 4")
final class AddControllerCommand extends QuorumSubcommand {
    @Option(
            names = {"-i", "--controller-id"},
            paramLabel = "ID",
            description = "A controller that is observing the quorum.")
    private @Nullable Integer id;

    @Option(names = "--wait", paramLabel = "SECONDS", description = "Give it this long to start and catch up.")
    private int waitSeconds;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Override
    protected int run(Terminal terminal) {
        if (id == null && cluster().settingsFile().isEmpty()) {
            throw usageError("Name the controller with --controller-id, or give its settings with --command-config.");
        }
        Newcomer described =
                id == null ? Newcomer.fromSettings(cluster().settingsFile().orElseThrow()) : null;
        int nodeId = described == null ? Objects.requireNonNull(id) : described.id();
        try (ClusterClient client = cluster().connect()) {
            VoterChanges changes = new VoterChanges(client);
            changes.requireDynamic();
            changes.requireNonVoter(nodeId);
            if (waitSeconds > 0) {
                changes.await(
                        TimeUnit.SECONDS.toMillis(waitSeconds),
                        "Controller " + nodeId + " has not caught up. Check that it is running, and see its log.",
                        now -> now.hasCaughtUpObserver(nodeId));
                changes = new VoterChanges(client);
            }
            Newcomer newcomer = described != null
                    ? described
                    : Newcomer.fromObserver(changes.requireObserver(nodeId), changes.quorum(), client);
            if (dryRun) {
                changes.checkAdding(newcomer);
            } else {
                changes.add(newcomer);
            }
            terminal.println((dryRun ? "DRY RUN of adding " : "Added ") + newcomer.describe());
            return ExitCode.OK;
        }
    }
}
