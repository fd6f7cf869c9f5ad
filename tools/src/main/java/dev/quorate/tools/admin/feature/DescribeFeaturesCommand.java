package dev.quorate.tools.admin.feature;

import dev.quorate.image.MetadataVersion;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.FinalizedLevels;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
        name = "describe",
        description = "Shows each feature's finalized level, and the levels that one node supports.",
        footer = "%nExample:%n  quorate features --bootstrap-server localhost:9092 describe")
final class DescribeFeaturesCommand extends Subcommand {
    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli fills it
    private FeaturesCommand group;

    @Option(names = "--node-id", paramLabel = "ID", description = "The node to ask.")
    private @Nullable Integer nodeId;

    @Mixin
    private final JsonOption json = new JsonOption();

    @Override
    protected int run(Terminal terminal) {
        ApiVersionsResponseData versions;
        try (var admin = new Admin(group.cluster, terminal)) {
            versions = nodeId == null
                    ? admin.client().apiVersions()
                    : admin.client().apiVersionsAt(admin.address(nodeId));
        }
        var finalized = new FinalizedLevels(versions);
        List<SupportedFeatureKey> features = versions.supportedFeatures().stream()
                .sorted(Comparator.comparing(SupportedFeatureKey::name))
                .toList();
        if (json.isWanted()) {
            printJson(terminal, features, finalized);
            return ExitCode.OK;
        }
        long epoch = versions.finalizedFeaturesEpoch();
        for (SupportedFeatureKey feature : features) {
            String name = feature.name();
            terminal.println(String.format(
                    "Feature: %-40s  SupportedMinVersion: %-15s  SupportedMaxVersion: %-15s  FinalizedVersionLevel: %-15s  Epoch: %s",
                    name,
                    show(name, feature.minVersion()),
                    show(name, feature.maxVersion()),
                    show(name, finalized.of(name)),
                    epoch < 0 ? "-" : Long.toString(epoch)));
        }
        return ExitCode.OK;
    }

    private static void printJson(Terminal terminal, List<SupportedFeatureKey> features, FinalizedLevels finalized) {
        var byName = new Fields();
        for (SupportedFeatureKey feature : features) {
            byName.with(
                    feature.name(),
                    new Fields()
                            .with("supportedMin", feature.minVersion())
                            .with("supportedMax", feature.maxVersion())
                            .with("finalized", finalized.of(feature.name())));
        }
        terminal.printJson(byName);
    }

    private static String show(String feature, short level) {
        return feature.equals(MetadataVersion.FEATURE_NAME)
                ? MetadataVersion.ofLevel(level)
                        .map(MetadataVersion::releaseName)
                        .orElse("UNKNOWN " + level)
                : Short.toString(level);
    }
}
