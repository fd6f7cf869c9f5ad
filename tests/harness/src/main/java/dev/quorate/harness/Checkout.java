package dev.quorate.harness;

import java.nio.file.Path;

/** Where the project's files are. */
public final class Checkout {
    private Checkout() {}

    public static Path home() {
        return Path.of(System.getProperty("quorate.home", ".")).toAbsolutePath().normalize();
    }

    public static Path launcher() {
        return home().resolve("bin/quorate");
    }

    /** Where clusters and other things that the harness makes are kept. */
    static Path scratch() {
        return home().resolve("tests/harness/target");
    }
}
