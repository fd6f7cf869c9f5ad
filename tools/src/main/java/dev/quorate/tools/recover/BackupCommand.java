package dev.quorate.tools.recover;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.LogPosition;
import dev.quorate.storage.Disk;
import dev.quorate.storage.ReadOnlyDirectory;
import dev.quorate.tools.backup.Backup;
import dev.quorate.tools.backup.BackupFile;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.source.DirectorySource;
import dev.quorate.tools.source.LiveSourceOptions;
import dev.quorate.tools.source.LogPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes a cluster's metadata into one file. */
@Command(
        name = "backup",
        description = "Write the metadata of a live quorum, Quorate's or Kafka's, or of a directory, into one"
                + " checksummed file. It holds credentials, so only its owner can read it.",
        footer = "%nExample:%n  quorate backup --bootstrap-controller localhost:9093 --output metadata.backup"
                + "%n%nExit codes: 0 written, 1 not written, 2 bad arguments, 3 written from a damaged directory.")
public final class BackupCommand extends Subcommand {
    @Mixin
    private LiveSourceOptions cluster = new LiveSourceOptions();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(
            names = {"-d", "--directory"},
            paramLabel = "DIR",
            description = "Read this metadata directory of a controller or a broker. The node may be running.")
    private @Nullable Path directory;

    @Option(
            names = {"-o", "--output"},
            required = true,
            paramLabel = "FILE",
            description = "Where to write the backup.")
    private Path output = Path.of("");

    @Option(names = "--overwrite", description = "Replace an earlier backup of that name, once the new one is whole.")
    private boolean overwrite;

    @Option(
            names = "--at",
            paramLabel = "OFFSET|TIME",
            converter = LogPoint.Converter.class,
            description = "Take the state as of an offset, a time (2027-01-04T09:30:00Z) or an age (90m).")
    private LogPoint point = LogPoint.END;

    @Override
    protected int run(Terminal terminal) throws IOException {
        if (cluster.isGiven() == (directory != null)) {
            throw usageError("Give one source: --bootstrap-controller, --bootstrap-server or --directory.");
        }
        BackupOutput.requireHarmless(output, overwrite, directory);
        Backup backup = directory == null ? readQuorum(terminal) : readDirectory(directory, terminal);
        String damage = backup.damage();
        if (!backup.state().image().features().hasMetadataVersion()) {
            throw new CommandException("There is no metadata " + (point.equals(LogPoint.END) ? "yet" : "at that point")
                    + (damage == null ? "" : " before the damage in " + damage)
                    + ". Choose a later point, or another node's directory.");
        }
        BackupFile.write(output, backup, terminal);
        report(backup, Files.size(output), terminal);
        return damage == null ? ExitCode.OK : ExitCode.DEGRADED;
    }

    private Backup readQuorum(Terminal terminal) {
        try (var source = cluster.connect()) {
            Committed state = source.stateAt(point, terminal);
            return new Backup(source.clusterId(), Backup.LIVE_QUORUM, System.currentTimeMillis(), null, state);
        }
    }

    private Backup readDirectory(Path path, Terminal terminal) {
        try (var source = ReadOnlyDirectory.open(Disk.real(), path)) {
            Committed state = new DirectorySource(source).stateAt(point, terminal);
            if (point.equals(LogPoint.END)) {
                // An open transaction changes nothing yet, but a recovery must know how far this node's log goes.
                LogPosition end = source.end();
                state = new Committed(
                        state.image(), end.endOffset(), end.epoch(), state.timestampMs(), state.kraftVersion());
            }
            return new Backup(
                    source.meta().clusterId(),
                    source.meta().nodeId(),
                    System.currentTimeMillis(),
                    new DirectorySource(source).damage().orElse(null),
                    state);
        }
    }

    private void report(Backup backup, long bytes, Terminal terminal) {
        Committed state = backup.state();
        String damage = backup.damage();
        var topics = state.image().topics();
        if (json.isWanted()) {
            terminal.printJson(new Fields()
                    .with("file", output)
                    .with("bytes", bytes)
                    .with("clusterId", backup.clusterId())
                    .with("offset", state.endOffset() - 1)
                    .with("epoch", state.epoch())
                    .with("timestampMs", state.timestampMs())
                    .with("topics", topics.count())
                    .with("partitions", topics.partitionCount())
                    .with("damage", damage));
        } else {
            terminal.println("Wrote " + output + ": cluster " + backup.clusterId() + " at "
                    + LogPoint.describe(state) + ", " + Text.sizeOf(state.image())
                    + ", " + bytes + " bytes.");
        }
        if (damage != null) {
            terminal.warn("The directory is damaged, so the backup may lack the newest changes: " + damage);
        }
    }
}
