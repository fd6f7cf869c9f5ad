package dev.quorate.tools.quorum;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.client.ClusterOptions;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The group, with the flags of Kafka's {@code kafka-metadata-quorum.sh}. */
@Command(
        name = "metadata-quorum",
        description = "Describes and changes the quorum of controllers.",
        footer = "%nExample:%n  quorate metadata-quorum --bootstrap-controller localhost:9093 describe --status")
public final class MetadataQuorumCommand extends Subcommand {
    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    @Override
    protected List<Class<? extends Subcommand>> members() {
        return List.of(
                DescribeCommand.class,
                HealthCommand.class,
                AddControllerCommand.class,
                RemoveControllerCommand.class,
                ReplaceControllerCommand.class,
                TransferLeadershipCommand.class);
    }
}
