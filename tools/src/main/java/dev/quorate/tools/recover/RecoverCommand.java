package dev.quorate.tools.recover;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import dev.quorate.tools.recover.copy.Copy;
import dev.quorate.tools.recover.copy.GivenCopies;
import dev.quorate.tools.recover.plan.RestoreMode;
import dev.quorate.tools.recover.seed.SeedOptions;
import dev.quorate.tools.recover.seed.SeedTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Makes a survivor the seed of a new quorum. */
@Command(
        name = "recover",
        description = {
            "Found a new quorum on this controller after a majority was lost or damaged for good, or after all the"
                    + " voters of a dynamic quorum have moved. Stop every controller first.",
            "It takes the newest state of all the copies that it is shown, says what may be lost, and asks."
        },
        footer = "%nExample:%n  quorate storage recover -c controller.properties --broker-copy broker-101.backup"
                + "%n%nExit codes: 0 done, 1 refused or failed, 2 bad arguments.")
public final class RecoverCommand extends Subcommand {
    @Mixin
    private SeedOptions seedOptions = new SeedOptions();

    @Mixin
    private RecoveryOptions recovery = new RecoveryOptions();

    @Option(
            names = "--survivor",
            paramLabel = "PATH",
            description = "Another stopped controller's metadata directory, or a backup. May be repeated.")
    private List<Path> survivors = new ArrayList<>();

    @Override
    protected int run(Terminal terminal) throws IOException {
        try (SeedTarget target = seedOptions.openTarget();
                var given = new GivenCopies()) {
            if (target.isFormatted()) {
                given.addSurvivor(Copy.open(target.root(), terminal));
            }
            survivors.forEach(path -> given.addSurvivor(Copy.open(path, terminal)));
            return recovery.carryOut(
                    recovery.plan(given, RestoreMode.NEWEST, target, terminal), target, seedOptions, terminal);
        }
    }
}
