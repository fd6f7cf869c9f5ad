package dev.quorate.tools.cli;

/** What the process returns. Scripts depend on these numbers. */
public final class ExitCode {
    public static final int OK = 0;

    /** The command could not do what was asked. */
    public static final int FAILED = 1;

    /** The command line is wrong, and nothing was tried. */
    public static final int USAGE = 2;

    /** A check ran and found something that needs attention, though all still works. */
    public static final int DEGRADED = 3;

    private ExitCode() {}
}
