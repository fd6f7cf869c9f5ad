package dev.quorate.tools.cli;

import dev.quorate.node.foundation.settings.NodeSettings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for commands that find their directories in a node's settings. */
public final class ConfigOption {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            description = "The node's settings file. QUORATE_* variables apply too.")
    private @Nullable Path file;

    public NodeSettings load() {
        if (file == null && !SettingsSources.areAnyInEnvironment()) {
            throw new CommandException("No settings were given. Name the node's settings file with --config.");
        }
        return SettingsSources.load(file, Map.of());
    }

    public boolean isGiven() {
        return file != null;
    }
}
