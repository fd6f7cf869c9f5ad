package dev.quorate.tools.storage;

import dev.quorate.node.foundation.settings.NodeSettings;
import dev.quorate.storage.Disk;
import dev.quorate.storage.FoundingFiles;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "found",
        description = "Let a blank controller found a new quorum without waiting for peers that cannot answer. The node"
                + " must be running and waiting, and the consent ends with its process.",
        footer = "%nExample:%n  quorate storage found -c controller.properties")
final class FoundCommand extends Subcommand {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Override
    protected int run(Terminal terminal) {
        NodeSettings settings = config.load();
        FoundingFiles files =
                FoundingFiles.of(Disk.real(), settings.directories().metadataDir(), settings.nodeId());
        List<String> awaited = files.awaitedPeers();
        List<String> plan = new ArrayList<>();
        plan.add("Node " + settings.nodeId() + " has no log, and these peers have not said that they have none:");
        awaited.forEach(peer -> plan.add("  " + peer));
        plan.add("If any of them holds this cluster's metadata, the new quorum starts empty beside it, and knows none"
                + " of its topics, configs or ACLs. Go ahead only if this cluster has never run.");
        confirmation.require(terminal, plan);
        files.consent(awaited);
        terminal.println(
                "Node " + settings.nodeId() + " founds the quorum once a majority of the voters is running with no"
                        + " log. If it meets a log or is restarted before that, this consent is void.");
        return ExitCode.OK;
    }
}
