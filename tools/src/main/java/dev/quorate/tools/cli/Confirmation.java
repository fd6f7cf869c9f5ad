package dev.quorate.tools.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Option;

/** A mixin for commands that destroy something: they show their plan and ask first. */
public final class Confirmation {
    @Option(names = "--yes", description = "Go ahead without asking.")
    private boolean given;

    /** Prints the plan, and returns only if the user agrees to it. */
    public void require(Terminal terminal, List<String> plan) {
        plan.forEach(terminal::warn);
        if (given) {
            return;
        }
        if (!terminal.interactive()) {
            throw new CommandException(
                    "Nothing was changed: there is no terminal to confirm on. Add --yes to go ahead.");
        }
        terminal.err().append("Go ahead? [y/N] ").flush();
        try {
            String answer = terminal.in().readLine();
            if (answer == null || !Set.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
                throw new CommandException("Nothing was changed.");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
