package dev.quorate.tools.source;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A mixin that names where to read metadata: a live cluster, a directory or a backup. */
public final class SourceOptions {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli fills it
    private CommandSpec command;

    @Mixin
    private LiveSourceOptions cluster = new LiveSourceOptions();

    @Option(
            names = {"-d", "--directory"},
            paramLabel = "DIR",
            description = "Read this metadata directory of a controller or a broker. The node may be running.")
    private @Nullable Path directory;

    @Option(names = "--backup", paramLabel = "FILE", description = "Read this file from 'quorate backup'.")
    private @Nullable Path backup;

    /** Warns of any damage. */
    public MetadataSource open(Terminal terminal) {
        if ((cluster.isGiven() ? 1 : 0) + (directory == null ? 0 : 1) + (backup == null ? 0 : 1) != 1) {
            throw new ParameterException(
                    command.commandLine(),
                    "Give one source: --bootstrap-controller, --bootstrap-server, --directory or --backup.");
        }
        if (backup != null) {
            return BackupSource.read(backup, terminal);
        }
        MetadataSource source = directory == null ? cluster.connect() : DirectorySource.open(directory);
        source.damage()
                .ifPresent(damage -> terminal.warn("The directory is damaged, so the newest changes may be missing: "
                        + damage + ". Read another node's, or the live cluster."));
        return source;
    }

    /** For a command that has otherwise succeeded. */
    public static int exitCode(MetadataSource source) {
        return source.damage().isPresent() ? ExitCode.DEGRADED : ExitCode.OK;
    }
}
