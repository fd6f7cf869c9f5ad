package dev.quorate.tools.quorum;

import dev.quorate.monitor.health.VoterCondition;
import dev.quorate.tools.Main;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.SettingsSources;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.ClusterClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replace-controller",
        description = {
            "Gives a voter's seat to the controller of the same id on a new disk.",
            "It waits for that controller to catch up, removes the old disk and adds the new one.",
            "If it is interrupted, run it again."
        },
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 replace-controller 3")
final class ReplaceControllerCommand extends QuorumSubcommand {
    @Parameters(paramLabel = "ID", description = "The voter that lost its disk.")
    private int id;

    @Option(
            names = "--format",
            paramLabel = "FILE",
            description = "First format the new disk, which this settings file names, for this cluster.")
    private @Nullable Path settingsToFormat;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    private boolean dryRun;

    @Mixin
    private final Confirmation confirmation = new Confirmation();

    @Override
    protected int run(Terminal terminal) {
        if (dryRun && settingsToFormat != null) {
            throw usageError("--format writes to the disk, so it does not go with --dry-run.");
        }
        try (ClusterClient client = cluster().connect()) {
            VoterChanges changes = new VoterChanges(client);
            Replica old = findLostVoter(changes, client);
            if (settingsToFormat != null) {
                format(settingsToFormat, client.describeCluster().clusterId(), terminal);
            }
            NewVoter newVoter = awaitNewVoter(changes, client, terminal);
            List<String> plan = new ArrayList<>();
            if (old != null) {
                changes.checkRemoving(old);
                plan.add("Remove controller " + id + " with directory id " + old.directoryId());
            }
            plan.add("Add " + newVoter.describe());
            if (dryRun) {
                plan.forEach(step -> terminal.println("DRY RUN: " + step));
                return ExitCode.OK;
            }
            confirmation.require(terminal, plan);
            if (old != null) {
                changes.remove(old);
            }
            NotYetException.retry(client.timeoutMs(), () -> addUnlessVoter(newVoter, client));
            terminal.println("Controller " + id + " is a voter again, with directory id " + newVoter.directoryId());
            return ExitCode.OK;
        }
    }

    /** An attempt that timed out may have taken effect. */
    private static NewVoter addUnlessVoter(NewVoter newVoter, ClusterClient client) {
        VoterChanges changes = new VoterChanges(client);
        Replica existing = changes.quorum().voter(newVoter.id());
        if (existing == null || !existing.directoryId().equals(newVoter.directoryId())) {
            changes.add(newVoter);
        }
        return newVoter;
    }

    /** Null if an interrupted run has already removed it. */
    private @Nullable Replica findLostVoter(VoterChanges changes, ClusterClient client) {
        QuorumView quorum = changes.quorum();
        if (!quorum.isDynamic()) {
            throw new CommandException("A static quorum needs no replacing: format the new disk and start the"
                    + " controller, and it repairs itself from the leader.");
        }
        if (quorum.voter(id) == null && quorum.observer(id) != null) {
            return null;
        }
        Replica old = quorum.requireVoter(id);
        if (QuorumWatch.ofFetches(client).voters().get(id) != VoterCondition.DOWN) {
            throw new CommandException("Voter " + id + " is running on its directory " + old.directoryId()
                    + ", so there is nothing to replace. To move it to another disk, stop it first.");
        }
        return old;
    }

    private void format(Path file, String clusterId, Terminal terminal) {
        int nodeId = SettingsSources.load(file, Map.of()).nodeId();
        if (nodeId != id) {
            throw new CommandException(
                    file + " is for node " + nodeId + ". Give the settings of controller " + id + ".");
        }
        String[] format = {
            "storage",
            "format",
            "--cluster-id=" + clusterId,
            "--config=" + file,
            "--no-initial-controllers",
            "--ignore-formatted"
        };
        if (Main.run(terminal, format) != ExitCode.OK) {
            throw new CommandException("The quorum was not changed.");
        }
    }

    private NewVoter awaitNewVoter(VoterChanges changes, ClusterClient client, Terminal terminal) {
        QuorumView quorum = changes.quorum();
        if (!quorum.hasCaughtUpObserver(id)) {
            terminal.warn("Waiting for controller " + id + " to start on its new disk and catch up.");
            quorum = changes.await(
                    "Controller " + id + " has not caught up on a new disk. Format that with --no-initial-controllers,"
                            + " start the controller, and run this again.",
                    now -> now.hasCaughtUpObserver(id));
        }
        return NewVoter.fromObserver(Objects.requireNonNull(quorum.observer(id)), quorum, client);
    }
}
