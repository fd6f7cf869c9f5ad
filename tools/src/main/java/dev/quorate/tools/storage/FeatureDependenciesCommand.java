package dev.quorate.tools.storage;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "feature-dependencies",
        description = "Print what a feature level needs before it can be turned on.",
        footer = "%nExample:%n  quorate storage feature-dependencies -f eligible.leader.replicas.version=1")
public final class FeatureDependenciesCommand extends Subcommand {
    @Option(
            names = {"-f", "--feature"},
            required = true,
            paramLabel = "NAME=LEVEL",
            description = "May be repeated.")
    private List<String> features = new ArrayList<>();

    @Override
    protected int run(Terminal terminal) {
        for (FeatureArguments.Level chosen :
                features.stream().map(FeatureArguments::level).toList()) {
            String subject = chosen.feature() == Feature.METADATA
                    ? FeatureArguments.describe(
                            MetadataVersion.ofLevel(chosen.level()).orElseThrow())
                    : chosen.feature().featureName() + "=" + chosen.level();
            MetadataVersion needed = chosen.feature().requires(chosen.level());
            if (needed == MetadataVersion.OLDEST) {
                terminal.println(subject + " has no dependencies.");
            } else {
                terminal.println(subject + " requires:");
                terminal.println("    " + FeatureArguments.describe(needed));
            }
        }
        return ExitCode.OK;
    }
}
