package dev.quorate.tools.admin.feature;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.client.ClusterOptions;
import dev.quorate.tools.storage.FeatureDependenciesCommand;
import dev.quorate.tools.storage.VersionMappingCommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The group, with the flags of Kafka's {@code kafka-features.sh}. */
@Command(
        name = "features",
        description = "Describes, upgrades and downgrades the cluster's features, metadata.version among them.",
        footer = "%nExample:%n  quorate features --bootstrap-controller localhost:9093 describe")
public final class FeaturesCommand extends Subcommand {
    @Mixin
    final ClusterOptions cluster = new ClusterOptions();

    @Override
    protected List<Class<? extends Subcommand>> members() {
        return List.of(
                DescribeFeaturesCommand.class,
                LevelChange.Upgrade.class,
                LevelChange.Downgrade.class,
                LevelChange.Disable.class,
                VersionMappingCommand.class,
                FeatureDependenciesCommand.class);
    }
}
