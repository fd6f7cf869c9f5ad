package dev.quorate.tools;

import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.cli.Parsers;
import dev.quorate.tools.cli.Subcommand;
import dev.quorate.tools.cli.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** Prints the shell completion script. */
@Command(
        name = "completion",
        description = "Prints a completion script for bash or zsh.",
        footer = "%nExample:%n  source <(quorate completion)")
public final class CompletionCommand extends Subcommand {
    @Override
    protected int run(Terminal terminal) {
        CommandLine root = new CommandLine(CommandSpec.create().name("quorate"));
        for (CommandTable.Entry entry : CommandTable.ENTRIES) {
            root.addSubcommand(entry.name(), Parsers.whole(entry.load()));
        }
        terminal.out().print(AutoComplete.bash("quorate", root));
        return ExitCode.OK;
    }
}
