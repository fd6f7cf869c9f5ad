package dev.quorate.tools.recover;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.recover.plan.RecoveryPlan;
import dev.quorate.tools.recover.plan.RestoreMode;
import dev.quorate.tools.recover.seed.SeedFile;
import dev.quorate.tools.recover.seed.SeedOptions;
import dev.quorate.tools.recover.seed.SeedSnapshot;
import dev.quorate.tools.recover.seed.SeedTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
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
    private SeedOptions seedOptions = new SeedOptions();

    @Mixin
    private RecoveryOptions recovery = new RecoveryOptions();

    @Parameters(arity = "0..1", paramLabel = "BACKUP", description = "A file that 'quorate backup' wrote.")
    private @Nullable Path backup;

    @Option(
            names = "--roll-back",
            description = "Take the backup's state even if other copies are newer, except for retention, in-sync"
                    + " lists, placements, brokers and features. The plan names each topic that may lose messages.")
    private boolean rollBack;

    @Option(names = "--exact", description = "With --roll-back: make no exceptions.")
    private boolean exact;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "Take only this topic from the backup, so that brokers can serve its *-stray folders again."
                    + " May be repeated.")
    private List<String> topics = new ArrayList<>();

    @Option(
            names = "--seed",
            paramLabel = "FILE",
            description = "In place of a backup: take the seed that --save-seed wrote on the first voter.")
    private @Nullable Path seed;

    @Override
    protected int run(Terminal terminal) throws IOException {
        if (exact && !rollBack) {
            throw usageError("--exact goes with --roll-back.");
        }
        if (rollBack && !topics.isEmpty()) {
            throw usageError("Give either --roll-back, for all the metadata, or --topic.");
        }
        if (backup != null && seed == null) {
            return restore(backup, terminal);
        }
        if (seed == null || backup != null) {
            throw usageError("Give either a backup file or --seed.");
        }
        if (rollBack || !topics.isEmpty() || recovery.isGiven() || seedOptions.choosesVoters()) {
            throw usageError("A seed is taken as it is. Give --seed only with -c, --yes, --dry-run and --json.");
        }
        return takeSeed(seed, terminal);
    }

    private int restore(Path file, Terminal terminal) throws IOException {
        try (SeedTarget target = seedOptions.openTarget();
                var given = new GivenCopies()) {
            Copy restored = Copy.open(file, terminal);
            given.addSurvivor(restored);
            if (target.holdsMetadata()) {
                given.addSurvivor(Copy.open(target.root(), terminal));
            }
            RecoveryPlan plan = recovery.plan(given, mode(restored), target, terminal);
            // What the directory holds may be the empty history of blank nodes, which must never win unnoticed.
            if (given.survivors().indexOf(plan.base()) > 0) {
                throw new CommandException(target.root() + " holds a log that is further on than the backup. To keep"
                        + " it, run 'quorate storage recover' instead. If it is of no use, empty the directory first.");
            }
            return recovery.carryOut(plan, target, seedOptions, terminal);
        }
    }

    private RestoreMode mode(Copy restored) {
        if (rollBack) {
            return exact ? RestoreMode.rollBackExactly(restored) : RestoreMode.rollBack(restored);
        }
        return topics.isEmpty() ? RestoreMode.NEWEST : RestoreMode.topics(restored, topics);
    }

    private int takeSeed(Path file, Terminal terminal) throws IOException {
        try (SeedTarget target = seedOptions.openTarget()) {
            SeedSnapshot given = SeedFile.read(file, terminal);
            List<String> plan = List.of(
                    "Seed: " + file + ", made at "
                            + Instant.ofEpochMilli(given.state().timestampMs()) + " for cluster " + given.clusterId()
                            + ", " + Text.sizeOf(given.state().image()) + ".",
                    "Go on only if this node has never run in the new quorum. A disk lost since then is formatted"
                            + " with 'quorate storage format' instead, or acknowledged writes can be lost.");
            return seedOptions.carryOut(target, given, plan, () -> new Fields().with("seed", file), terminal);
        }
    }
}
