package dev.quorate.tools.recover;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Founds a new quorum from a backup, or gives one more of its voters the seed. */
@Command(
        name = "restore",
        description = {
            "Found a new quorum on this controller from a backup, for the existing brokers to rejoin.",
            "It takes a broker's copy in place of the backup if that is newer, says what may be lost, and asks."
        },
        footer =
                "%nExample:%n  quorate restore metadata.backup -c controller.properties --broker-copy broker-101.backup"
                        + "%n%nExit codes: 0 done, 1 refused or failed, 2 bad arguments.")
public final class RestoreCommand extends Subcommand {
    @Mixin
    private Seeding seeding = new Seeding();

    @Mixin
    private RecoveryOptions recovery = new RecoveryOptions();

    @Parameters(arity = "0..1", paramLabel = "BACKUP", description = "A file that 'quorate backup' wrote.")
    private @Nullable Path backup;

    @Option(
            names = "--roll-back",
            description =
                    "Take the backup's state even if other copies are newer. Needs " + RecoveryOptions.ACCEPT + ".")
    private boolean rollBack;

    @Option(
            names = "--seed",
            paramLabel = "FILE",
            description = "In place of a backup: take the seed that --save-seed wrote on the first voter.")
    private @Nullable Path seed;

    @Override
    protected int run(Terminal terminal) throws IOException {
        if (backup != null && seed == null) {
            return restore(backup, terminal);
        }
        if (seed == null || backup != null) {
            throw usageError("Give either a backup file or --seed.");
        }
        if (rollBack || recovery.isGiven() || seeding.choosesVoters()) {
            throw usageError("A seed is taken as it is. Give --seed only with -c, --yes, --dry-run and --json.");
        }
        return takeSeed(seed, terminal);
    }

    private int restore(Path file, Terminal terminal) throws IOException {
        try (SeedTarget target = seeding.openTarget();
                var evidence = new Evidence()) {
            evidence.addSurvivor(file, terminal);
            Copy restored = evidence.newest();
            if (target.holdsMetadata()) {
                evidence.addSurvivor(target.root(), terminal);
            }
            return recovery.recover(
                    evidence, all -> rollBack ? restored : newest(all, target), target, seeding, terminal);
        }
    }

    /** What the directory holds may be the empty history of blank nodes, which must never win unnoticed. */
    private static Copy newest(Evidence evidence, SeedTarget target) {
        Copy newest = evidence.newest();
        if (evidence.survivors().indexOf(newest) > 0) {
            throw new CommandException(target.root() + " holds a log that is further on than the backup. To keep it,"
                    + " run 'quorate storage recover' instead. If it is of no use, empty the directory first.");
        }
        return newest;
    }

    private int takeSeed(Path file, Terminal terminal) throws IOException {
        try (SeedTarget target = seeding.openTarget()) {
            Seed given = SeedFile.read(file, terminal);
            List<String> plan = List.of(
                    "Seed: " + file + ", made at "
                            + Instant.ofEpochMilli(given.state().timestampMs()) + " for cluster " + given.clusterId()
                            + ", " + Words.size(given.state().image()) + ".",
                    "Go on only if this node has never run in the new quorum. A disk lost since then is formatted"
                            + " with 'quorate storage format' instead, or acknowledged writes can be lost.");
            return seeding.carryOut(
                    target, given, plan, json -> json.writeStringField("seed", file.toString()), terminal);
        }
    }
}
