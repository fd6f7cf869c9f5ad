package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "remove-controller",
        description = "Takes a controller out of the voters, unless that would leave no live majority.",
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 remove-controller -i 4")
final class RemoveControllerCommand extends QuorumSubcommand {
    @Option(
            names = {"-i", "--controller-id"},
            paramLabel = "ID",
            required = true,
            description = "The voter to remove.")
    private int id;

    @Option(
            names = {"-d", "--controller-directory-id"},
            paramLabel = "DIRECTORY_ID",
            description = "Its directory id. Without it, the command looks it up and asks before it goes ahead.")
    private @Nullable String directoryId;

    @Option(names = "--unregister", description = "Also drop its registration, for a controller that will not return.")
    private boolean unregister;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    protected int run(Terminal terminal) {
        try (ClusterClient client = cluster().connect()) {
            VoterChanges changes = new VoterChanges(client);
            changes.requireDynamic();
            Replica voter = changes.quorum().requireVoter(id);
            if (directoryId != null && !directoryId.equals(voter.directoryId().toString())) {
                throw new CommandException("Voter " + id + " has the directory id " + voter.directoryId() + ", not "
                        + directoryId + ". Check it with 'describe --replication'.");
            }
            String subject = "KRaft controller " + id + " with directory id " + voter.directoryId();
            if (dryRun || directoryId == null) {
                changes.checkRemoving(voter);
            }
            if (!dryRun) {
                if (directoryId == null) {
                    int left = changes.quorum().voters().size() - 1;
                    confirmation.require(terminal, List.of("This removes " + subject + ". Voters left: " + left + "."));
                }
                changes.remove(voter);
            }
            terminal.println((dryRun ? "DRY RUN of removing " : "Removed ") + subject);
            if (unregister) {
                if (!dryRun) {
                    changes.unregister(id);
                }
                terminal.println((dryRun ? "DRY RUN of unregistering" : "Unregistered") + " KRaft controller " + id);
            }
            return ExitCode.OK;
        }
    }
}
