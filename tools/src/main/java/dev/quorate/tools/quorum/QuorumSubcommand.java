package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.client.ClusterOptions;
import picocli.CommandLine.ParentCommand;

/** A command under {@code metadata-quorum}. */
@SuppressWarnings("NullAway.Init") // picocli fills the field
abstract class QuorumSubcommand extends Subcommand {
    @ParentCommand
    private MetadataQuorumCommand group;

    final ClusterOptions cluster() {
        return group.cluster;
    }
}
