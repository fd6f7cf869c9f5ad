package dev.quorate.tools.server;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.SettingsSources;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a node until it is told to stop or meets a fault. */
@Command(
        name = "server",
        description = {
            "Runs a controller, a broker or an observer. SIGTERM stops it cleanly.",
            "A variable such as QUORATE_NODE_ID wins over the file, and --override wins over both."
        },
        footer =
                "%nExample:%n  quorate server config/controller.properties --override metadata.log.dir=/var/lib/quorate")
public final class ServerCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "The settings, under Kafka's names.")
    private @Nullable Path file;

    @Option(names = "--override", paramLabel = "KEY=VALUE", description = "One setting. It may be repeated.")
    private Map<String, String> overrides = new TreeMap<>();

    @Override
    protected boolean takeWithoutParser(String... arguments) {
        if (arguments.length == 1 && !arguments[0].startsWith("-")) {
            file = Path.of(arguments[0]);
        }
        return file != null;
    }

    @Override
    protected int run(Terminal terminal) {
        if (file == null && overrides.isEmpty() && !SettingsSources.areAnyInEnvironment()) {
            throw usageError("Name a settings file.");
        }
        new NodeProcess(SettingsSources.load(file, overrides)).run();
        return ExitCode.OK;
    }
}
