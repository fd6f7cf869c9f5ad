package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import dev.quorate.tools.client.NoLeaderDiagnosis;
import dev.quorate.tools.client.SearchResult;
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

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "Give it this long to start, catch up and register, and the quorum to elect a leader.")
    private int waitSeconds;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    private boolean wasNoVoter;

    @Override
    protected int run(Terminal terminal) {
        if (id == null && cluster().settingsFile().isEmpty()) {
            throw usageError("Name the controller with --controller-id, or give its settings with --command-config.");
        }
        NewVoter described =
                id == null ? NewVoter.fromSettings(cluster().settingsFile().orElseThrow()) : null;
        int nodeId = described == null ? Objects.requireNonNull(id) : described.id();
        try (ClusterClient client = cluster().connect()) {
            NewVoter newVoter = NotYetException.retry(
                    TimeUnit.SECONDS.toMillis(waitSeconds), () -> attempt(client, nodeId, described));
            terminal.println((dryRun ? "DRY RUN of adding " : "Added ") + newVoter.describe());
            return ExitCode.OK;
        }
    }

    private NewVoter attempt(ClusterClient client, int nodeId, @Nullable NewVoter described) {
        if (waitSeconds > 0
                && client.findLeader(ClusterClient.BRIEF_WAIT_MS) instanceof SearchResult.NoLeader noLeader) {
            throw new NotYetException("No leader was found. " + NoLeaderDiagnosis.of(noLeader));
        }
        VoterChanges changes = new VoterChanges(client);
        changes.requireDynamic();
        Replica existing = changes.quorum().voter(nodeId);
        if (existing != null && wasNoVoter) {
            // An attempt that timed out has taken effect, or the controller has joined by itself.
            return new NewVoter(nodeId, existing.directoryId(), existing.endpoints());
        }
        changes.requireNonVoter(nodeId);
        wasNoVoter = true;
        if (waitSeconds > 0 && !changes.quorum().hasCaughtUpObserver(nodeId)) {
            throw new NotYetException(
                    "Controller " + nodeId + " has not caught up. Check that it is running, and see its log.");
        }
        NewVoter newVoter = described != null
                ? described
                : NewVoter.fromObserver(changes.requireObserver(nodeId), changes.quorum(), client);
        if (dryRun) {
            changes.checkAdding(newVoter);
        } else {
            changes.add(newVoter);
        }
        return newVoter;
    }
}
