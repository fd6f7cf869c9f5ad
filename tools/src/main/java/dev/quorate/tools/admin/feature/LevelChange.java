package dev.quorate.tools.admin.feature;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.admin.FinalizedLevels;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.client.Refusals;
import dev.quorate.tools.storage.FeatureArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.FeatureUpdate.UpgradeType;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData.FeatureUpdateKey;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** The commands that move feature levels. All of a command's features move, or none does. */
abstract class LevelChange extends Subcommand {
    @ParentCommand
    @SuppressWarnings("NullAway.Init") // picocli fills it
    private FeaturesCommand group;

    @Option(names = "--dry-run", description = "Make every check and change nothing.")
    private boolean dryRun;

    /** The new levels, by feature. */
    abstract Map<String, Short> levels(FinalizedLevels current);

    abstract UpgradeType direction();

    /** Completes "was ..." and "can be ...". */
    abstract String outcome(short level);

    /** Returns if the checked change may go ahead. */
    void confirm(Terminal terminal, List<String> plan) {}

    @Override
    protected final int run(Terminal terminal) {
        try (var admin = new Admin(group.cluster, terminal)) {
            Map<String, Short> levels =
                    levels(new FinalizedLevels(admin.client().apiVersions()));
            send(admin, levels, /* validateOnly= */ true);
            if (!dryRun) {
                confirm(terminal, lines(levels, " will be "));
                send(admin, levels, /* validateOnly= */ false);
            }
            lines(levels, dryRun ? " can be " : " was ").forEach(terminal::println);
        }
        return ExitCode.OK;
    }

    private List<String> lines(Map<String, Short> levels, String verb) {
        return levels.entrySet().stream()
                .map(entry -> entry.getKey() + verb + outcome(entry.getValue()) + ".")
                .toList();
    }

    private void send(Admin admin, Map<String, Short> levels, boolean validateOnly) {
        var request = new UpdateFeaturesRequestData()
                .setValidateOnly(validateOnly)
                .setTimeoutMs(admin.client().timeoutMs());
        levels.forEach((name, level) -> request.featureUpdates()
                .add(new FeatureUpdateKey()
                        .setFeature(name)
                        .setMaxVersionLevel(level)
                        .setUpgradeType(direction().code())));
        var response = admin.write(Apis.UPDATE_FEATURES, request, UpdateFeaturesResponseData::errorCode);
        Refusals.check("change the features", response.errorCode(), response.errorMessage());
        response.results()
                .forEach(result ->
                        Refusals.check("change " + result.feature(), result.errorCode(), result.errorMessage()));
    }

    /** A mixin for the flags that name new levels. */
    static final class Targets {
        @Option(
                names = "--release-version",
                paramLabel = "RELEASE",
                description = "Move every feature to its default in this release, such as 4.4.")
        private @Nullable String release;

        @Option(
                names = "--metadata",
                paramLabel = "RELEASE",
                description = "Move only metadata.version to this release.")
        private @Nullable String metadata;

        @Option(names = "--feature", paramLabel = "NAME=LEVEL", description = "Move one feature.")
        private final List<String> features = new ArrayList<>();

        /** A release moves only those other features that it takes the same way. */
        Map<String, Short> levels(FinalizedLevels current, UpgradeType direction) {
            if ((release == null) == (metadata == null && features.isEmpty())) {
                throw new CommandException(
                        "It is unclear what to change. Give either --release-version, or --metadata and --feature.");
            }
            var levels = new TreeMap<String, Short>();
            if (release != null) {
                MetadataVersion version = FeatureArguments.release(release);
                for (Feature feature : Feature.values()) {
                    short level = feature.defaultLevel(version);
                    short now = current.of(feature.featureName());
                    boolean moves = direction == UpgradeType.UPGRADE ? level > now : level < now;
                    if (moves || feature == Feature.METADATA) {
                        levels.put(feature.featureName(), level);
                    }
                }
            }
            if (metadata != null) {
                levels.put(
                        MetadataVersion.FEATURE_NAME,
                        FeatureArguments.release(metadata).level());
            }
            for (String argument : features) {
                FeatureArguments.Level chosen = FeatureArguments.level(argument);
                if (levels.put(chosen.feature().featureName(), chosen.level()) != null) {
                    throw new CommandException(chosen.feature().featureName() + " is given two levels. Give it one.");
                }
            }
            return levels;
        }
    }

    @Command(
            name = "upgrade",
            description = "Raises feature levels. Some cannot be lowered again: try --dry-run first.",
            footer =
                    "%nExample:%n  quorate features --bootstrap-controller localhost:9093 upgrade --release-version 4.4")
    static final class Upgrade extends LevelChange {
        @Mixin
        private final Targets targets = new Targets();

        @Override
        Map<String, Short> levels(FinalizedLevels current) {
            return targets.levels(current, direction());
        }

        @Override
        UpgradeType direction() {
            return UpgradeType.UPGRADE;
        }

        @Override
        String outcome(short level) {
            return "upgraded to " + level;
        }
    }

    /** Lowering a level turns off what clients may be using, so it asks first. */
    abstract static class Lowering extends LevelChange {
        @Option(names = "--unsafe", description = "Accept the loss of metadata, where the controller allows that.")
        private boolean unsafe;

        @Mixin
        private final Confirmation confirmation = new Confirmation();

        @Override
        final UpgradeType direction() {
            return unsafe ? UpgradeType.UNSAFE_DOWNGRADE : UpgradeType.SAFE_DOWNGRADE;
        }

        @Override
        final void confirm(Terminal terminal, List<String> plan) {
            confirmation.require(terminal, plan);
        }
    }

    @Command(
            name = "downgrade",
            description = "Lowers feature levels, where no metadata would be lost.",
            footer =
                    "%nExample:%n  quorate features --bootstrap-controller localhost:9093 downgrade --feature share.version=1")
    static final class Downgrade extends Lowering {
        @Mixin
        private final Targets targets = new Targets();

        @Override
        Map<String, Short> levels(FinalizedLevels current) {
            return targets.levels(current, direction());
        }

        @Override
        String outcome(short level) {
            return "downgraded to " + level;
        }
    }

    @Command(
            name = "disable",
            description = "Turns features off.",
            footer =
                    "%nExample:%n  quorate features --bootstrap-controller localhost:9093 disable --feature share.version")
    static final class Disable extends Lowering {
        @Option(names = "--feature", paramLabel = "NAME", required = true, description = "A feature to turn off.")
        private final List<String> features = new ArrayList<>();

        @Override
        Map<String, Short> levels(FinalizedLevels current) {
            var levels = new TreeMap<String, Short>();
            features.forEach(name -> levels.put(name, (short) 0));
            return levels;
        }

        @Override
        String outcome(short level) {
            return "disabled";
        }
    }
}
