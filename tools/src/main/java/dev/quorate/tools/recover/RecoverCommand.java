package dev.quorate.tools.recover;

import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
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
    private Seeding seeding = new Seeding();

    @Mixin
    private RecoveryOptions recovery = new RecoveryOptions();

    @Option(
            names = "--survivor",
            paramLabel = "PATH",
            description = "Another stopped controller's metadata directory, or a backup. May be repeated.")
    private List<Path> survivors = new ArrayList<>();

    @Override
    protected int run(Terminal terminal) throws IOException {
        try (SeedTarget target = seeding.openTarget();
                var evidence = new Evidence()) {
            if (target.isFormatted()) {
                evidence.addSurvivor(Copy.open(target.root(), terminal));
            }
            survivors.forEach(path -> evidence.addSurvivor(Copy.open(path, terminal)));
            return recovery.carryOut(recovery.plan(evidence, Goal.NEWEST, target, terminal), target, seeding, terminal);
        }
    }
}
