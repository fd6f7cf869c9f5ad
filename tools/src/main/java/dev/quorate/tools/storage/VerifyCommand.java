package dev.quorate.tools.storage;

import dev.quorate.storage.Damage;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.storage.Verification;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = "Read every byte of a metadata directory and name any damage. Changes nothing, so the node may be"
                + " running. Exits with 1 if there is damage, and with 3 if a repair is unfinished.",
        footer = "%nExample:%n  quorate storage verify -c controller.properties")
final class VerifyCommand extends Subcommand {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Parameters(arity = "0..1", paramLabel = "DIRECTORY", description = "The metadata directory, in place of --config.")
    private @Nullable Path path;

    @Override
    protected int run(Terminal terminal) {
        if (path != null && config.isGiven()) {
            throw usageError("Give either a directory or --config.");
        }
        Path root = path != null ? path : config.load().directories().metadataDir();
        try (ReadOnlyDirectory directory = ReadOnlyDirectory.open(Disk.real(), root)) {
            Verification result = directory.verify();
            if (json.isWanted()) {
                terminal.printJson(toFields(directory, result));
            } else {
                print(terminal, directory, result);
            }
            return !result.damage().isEmpty()
                    ? ExitCode.FAILED
                    : result.needsRepair() ? ExitCode.DEGRADED : ExitCode.OK;
        }
    }

    private static void print(Terminal terminal, ReadOnlyDirectory directory, Verification result) {
        terminal.println(directory.path() + ": read " + result.bytes() + " bytes in " + result.files()
                + " files. The log is usable from offset " + directory.startOffset() + " to "
                + directory.end().endOffset() + ", epoch " + directory.end().epoch() + ".");
        result.damage().forEach(damage -> terminal.println(damage.describe()));
        Damage torn = result.tornTail();
        if (torn != null) {
            terminal.println(torn.file() + ": an unfinished write at position " + torn.position() + ", offset "
                    + torn.offset() + ", beyond all that is known to have been synced. A start drops it.");
        }
        if (directory.repairReason() != null) {
            terminal.println("A repair is unfinished. It began because of: " + directory.repairReason());
        }
        if (result.needsRepair()) {
            terminal.println("Start the node: it fetches what it lacks from the leader, and does not lead until it has."
                    + " If no majority is left to elect one, see `quorate storage recover --help`.");
        } else {
            terminal.println(
                    result.damage().isEmpty()
                            ? "No damage found."
                            : "Nothing is lost: other files hold the same state, and the node mends these by itself.");
        }
    }

    private static Fields toFields(ReadOnlyDirectory directory, Verification result) {
        return new Fields()
                .with("directory", directory.path())
                .with("files", result.files())
                .with("bytes", result.bytes())
                .with("startOffset", directory.startOffset())
                .with("endOffset", directory.end().endOffset())
                .with("lastEpoch", directory.end().epoch())
                .with("needsRepair", result.needsRepair())
                .with("tornTail", result.tornTail() != null)
                .withEach("damage", result.damage(), VerifyCommand::toFields);
    }

    private static Fields toFields(Damage damage) {
        return new Fields()
                .with("file", damage.file())
                .with("position", damage.position())
                .with("offset", damage.offset())
                .with("cause", damage.cause());
    }
}
