package dev.quorate.tools.storage;

import dev.quorate.image.MetadataVersion;
import dev.quorate.node.catalog.feature.Feature;
import dev.quorate.tools.cli.CommandException;
import java.util.Optional;

/** Reads the releases and feature levels that several commands take. */
public final class FeatureArguments {
    /** One {@code NAME=LEVEL}. */
    public record Level(Feature feature, short level) {}

    private FeatureArguments() {}

    public static MetadataVersion release(String name) {
        return MetadataVersion.ofRelease(name)
                .orElseThrow(() -> new CommandException("There is no release version '" + name + "'. Choose one from "
                        + MetadataVersion.OLDEST + " to " + MetadataVersion.LATEST + ", such as 4.1 or 3.9-IV0."));
    }

    public static Level level(String argument) {
        int equals = argument.indexOf('=');
        String name = argument.substring(0, Math.max(equals, 0)).strip();
        short level;
        try {
            level = Short.parseShort(
                    equals < 0 ? "" : argument.substring(equals + 1).strip());
        } catch (NumberFormatException e) {
            throw new CommandException(
                    "--feature has '" + argument + "'. Write NAME=LEVEL, with a number as the level.", e);
        }
        Feature feature = Feature.named(name).orElseThrow(() -> new CommandException(Feature.unknown(name)));
        Optional<String> objection = feature.objectionTo(level, MetadataVersion.LATEST);
        if (objection.isPresent()) {
            throw new CommandException(objection.get());
        }
        return new Level(feature, level);
    }

    static String describe(MetadataVersion version) {
        return MetadataVersion.FEATURE_NAME + "=" + version.level() + " (" + version + ")";
    }
}
