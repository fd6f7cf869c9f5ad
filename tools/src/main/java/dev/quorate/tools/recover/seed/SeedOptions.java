package dev.quorate.tools.recover.seed;

import dev.quorate.node.role.Committed;
import dev.quorate.raft.Voter;
import dev.quorate.raft.VoterSet;
import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.CommandException;
import dev.quorate.tools.cli.ConfigOption;
import dev.quorate.tools.cli.Confirmation;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Fields;
import dev.quorate.tools.cli.JsonOption;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.cli.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin for commands that found a quorum on a given state: its voters, the confirmation, the work and the report. */
public final class SeedOptions {
    @Mixin
    private ConfigOption config = new ConfigOption();

    @Mixin
    private VoterOptions voters = new VoterOptions();

    @Mixin
    private Confirmation confirmation = new Confirmation();

    @Mixin
    private JsonOption json = new JsonOption();

    @Option(
            names = "--save-seed",
            paramLabel = "FILE",
            description = "With several voters: write the file that each other one takes with 'restore --seed'.")
    private @Nullable Path seedFile;

    @Option(names = "--dry-run", description = "Show the plan and change nothing.")
    private boolean dryRun;

    /** Locks the directory that the settings name. */
    public SeedTarget openTarget() throws IOException {
        return new SeedTarget(config.load());
    }

    public boolean isDryRun() {
        return dryRun;
    }

    /**
     * A seed with a new history id, and the voters that the flags and the settings name.
     *
     * @param oldVoters whose directory ids to keep; empty if there were none
     */
    public SeedSnapshot newSeed(SeedTarget target, String clusterId, Committed state, VoterSet oldVoters) {
        boolean isDynamic = voters.isDynamic(target.settings(), state);
        VoterSet chosen = isDynamic ? voters.dynamic(target, oldVoters) : voters.fixed(target.settings());
        // Raft takes two logs that agree in offset and epoch to be equal. Voters that each ran a recovery of their own
        // would start from different states, so the others must copy this one.
        if (chosen.size() > 1 && seedFile == null && !dryRun) {
            throw new CommandException("The voters " + chosen.ids() + " must all start from the same seed. Add"
                    + " --save-seed FILE, and then run 'quorate restore --seed FILE' on each of the others.");
        }
        if (seedFile != null && Files.exists(seedFile)) {
            throw new CommandException(seedFile + " exists. Give --save-seed a new name.");
        }
        var founded =
                new Committed(state.image(), state.endOffset(), state.epoch(), state.timestampMs(), isDynamic ? 1 : 0);
        return new SeedSnapshot(clusterId, founded, Uuids.random(new SecureRandom()), chosen);
    }

    /**
     * Shows the plan, asks, installs the seed and says what to do next.
     *
     * @param plan the caller's own lines, which come first
     * @param fields the caller's own fields of the JSON report
     */
    public int carryOut(
            SeedTarget target, SeedSnapshot seed, List<String> plan, Supplier<Fields> fields, Terminal terminal)
            throws IOException {
        target.requireFit(seed);
        List<String> lines = new ArrayList<>(plan);
        lines.addAll(describe(target, seed));
        Path kept = dryRun ? null : install(target, seed, lines, terminal);
        if (json.isWanted()) {
            terminal.printJson(fields.get().withAll(toFields(target, seed, kept)));
        } else if (dryRun) {
            lines.forEach(terminal::println);
            terminal.println("Nothing was changed.");
        } else {
            report(target, seed, kept, terminal);
        }
        return ExitCode.OK;
    }

    private @Nullable Path install(SeedTarget target, SeedSnapshot seed, List<String> plan, Terminal terminal)
            throws IOException {
        confirmation.require(terminal, plan);
        // The file comes first: a crash in between would otherwise leave a seeded voter that no other can match.
        if (seedFile != null) {
            SeedFile.write(seedFile, seed, terminal);
        }
        return target.install(seed, terminal);
    }

    private static List<String> describe(SeedTarget target, SeedSnapshot seed) {
        List<String> names = new ArrayList<>();
        for (Voter voter : seed.voters().voters()) {
            names.add(voter.id() + "@" + voter.endpoints().get(0).address());
        }
        return List.of(
                "New quorum: " + (seed.membership().isDynamic() ? "dynamic" : "static") + ", voters "
                        + String.join(",", names) + ", from offset "
                        + seed.state().endOffset() + " and epoch "
                        + seed.state().epoch() + ".",
                "Writes: " + target.root()
                        + (target.isFormatted() ? ". Its present metadata moves to a folder inside it." : "."));
    }

    private void report(SeedTarget target, SeedSnapshot seed, @Nullable Path kept, Terminal terminal) {
        int self = target.settings().nodeId();
        terminal.println("Node " + self + " is seeded in " + target.root() + " with history " + seed.historyId() + ".");
        if (kept != null) {
            terminal.println("Its old metadata is in " + kept + ".");
        }
        if (seedFile != null && seed.voters().size() > 1) {
            terminal.println(
                    "On each of the voters " + seed.voters().without(self).ids() + ", run: quorate restore --seed "
                            + Text.shellWord(seedFile.toString()) + " -c SETTINGS_FILE");
        }
        terminal.println(
                seed.voters().size() > 1
                        ? "Once every voter is seeded, delete the seed file and start them."
                        : "Start it. Other controllers join on empty directories, with 'metadata-quorum add-controller'.");
        terminal.println(
                "Keep the old voters stopped, and restart the brokers one at a time. If the controllers log that"
                        + " a broker is held back, do as they say. 'quorate storage compare' then checks every broker.");
    }

    private Fields toFields(SeedTarget target, SeedSnapshot seed, @Nullable Path kept) {
        return new Fields()
                .with("clusterId", seed.clusterId())
                .with("dryRun", dryRun)
                .with("directory", target.root())
                .with("oldMetadata", kept)
                .with("historyId", dryRun ? null : seed.historyId())
                .with("startOffset", seed.state().endOffset())
                .with("startEpoch", seed.state().epoch())
                .with("kraftVersion", seed.state().kraftVersion())
                .with("voters", seed.voters().ids());
    }

    /** Whether a flag was given that only the first voter takes. */
    public boolean choosesVoters() {
        return seedFile != null || voters.isGiven();
    }
}
