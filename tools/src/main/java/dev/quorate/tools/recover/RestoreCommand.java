package dev.quorate.tools.recover;

import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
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
    private Seeding seeding = new Seeding();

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
        if (rollBack || !topics.isEmpty() || recovery.isGiven() || seeding.choosesVoters()) {
            throw usageError("A seed is taken as it is. Give --seed only with -c, --yes, --dry-run and --json.");
        }
        return takeSeed(seed, terminal);
    }

    private int restore(Path file, Terminal terminal) throws IOException {
        try (SeedTarget target = seeding.openTarget();
                var evidence = new Evidence()) {
            Copy restored = Copy.open(file, terminal);
            evidence.addSurvivor(restored);
            if (target.holdsMetadata()) {
                evidence.addSurvivor(Copy.open(target.root(), terminal));
            }
            Plan plan = recovery.plan(evidence, goal(restored), target, terminal);
            // What the directory holds may be the empty history of blank nodes, which must never win unnoticed.
            if (evidence.survivors().indexOf(plan.base()) > 0) {
                throw new CommandException(target.root() + " holds a log that is further on than the backup. To keep"
                        + " it, run 'quorate storage recover' instead. If it is of no use, empty the directory first.");
            }
            return recovery.carryOut(plan, target, seeding, terminal);
        }
    }

    private Goal goal(Copy restored) {
        if (rollBack) {
            return exact ? Goal.rollBackExactly(restored) : Goal.rollBack(restored);
        }
        return topics.isEmpty() ? Goal.NEWEST : Goal.topics(restored, topics);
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
