package dev.quorate.tools.admin.cluster;

import dev.quorate.tools.admin.Admin;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import picocli.CommandLine.ParentCommand;

/** A command under {@code cluster}. */
@SuppressWarnings("NullAway.Init") // picocli fills the field
abstract class ClusterSubcommand extends Subcommand {
    @ParentCommand
    private ClusterCommand group;

    abstract void run(Admin admin);

    @Override
    protected final int run(Terminal terminal) {
        try (var admin = new Admin(group.cluster, terminal)) {
            run(admin);
        }
        return ExitCode.OK;
    }
}
