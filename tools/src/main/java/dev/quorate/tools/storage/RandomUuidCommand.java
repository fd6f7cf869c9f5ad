package dev.quorate.tools.storage;

import dev.quorate.storage.Uuids;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import java.security.SecureRandom;
import picocli.CommandLine.Command;

@Command(
        name = "random-uuid",
        description = "Print a new id, for a cluster or a directory.",
        footer = "%nExample:%n  quorate storage random-uuid")
final class RandomUuidCommand extends Subcommand {
    @Override
    protected int run(Terminal terminal) {
        terminal.println(Uuids.text(Uuids.random(new SecureRandom())));
        return ExitCode.OK;
    }
}
