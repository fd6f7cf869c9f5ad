package dev.quorate.tools.cli;

import picocli.CommandLine.Option;

/** A mixin for commands that report. */
public final class JsonOption {
    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean wanted;

    public boolean isWanted() {
        return wanted;
    }
}
