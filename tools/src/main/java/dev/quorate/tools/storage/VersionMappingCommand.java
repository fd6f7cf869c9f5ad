package dev.quorate.tools.storage;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "version-mapping",
        description = "Print the feature levels that a cluster formatted at a release version gets.",
        footer = "%nExample:%n  quorate storage version-mapping --release-version 4.1")
public final class VersionMappingCommand extends Subcommand {
    /** The order of Kafka's tool, which scripts may rely on. */
    private static final List<Feature> ORDER = List.of(
            Feature.KRAFT,
            Feature.TRANSACTION,
            Feature.GROUP,
            Feature.ELIGIBLE_LEADER_REPLICAS,
            Feature.SHARE,
            Feature.STREAMS);

    @Option(
            names = {"-r", "--release-version"},
            paramLabel = "VERSION",
            description = "Default: ${DEFAULT-VALUE}.")
    private String releaseName = MetadataVersion.LATEST.releaseName();

    @Override
    protected int run(Terminal terminal) {
        MetadataVersion release = FeatureArguments.release(releaseName);
        terminal.println(MetadataVersion.FEATURE_NAME + "=" + release.level() + " (" + releaseName + ")");
        for (Feature feature : ORDER) {
            terminal.println(feature.featureName() + "=" + feature.defaultLevel(release));
        }
        return ExitCode.OK;
    }
}
