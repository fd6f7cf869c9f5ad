package dev.quorate.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The release that a quorum must be able to roll from. It is built once, from this repository's history. */
public final class PreviousRelease {
    public static final String COMMIT = "65eb169";
    private static final Duration BUILD_LIMIT = Duration.ofMinutes(15);

    private PreviousRelease() {}

    /** The build that {@code quorate.previous.home} names, or else our own. Empty if the history lacks the commit. */
    public static Optional<Kind> find() throws IOException {
        String given = System.getProperty("quorate.previous.home");
        Path home = given != null ? Path.of(given) : Checkout.scratch().resolve("release-" + COMMIT);
        if (given == null && !Files.exists(home.resolve("built"))) {
            if (run(Checkout.home(), "git", "cat-file", "-e", COMMIT + "^{commit}")
                            .exitCode()
                    != 0) {
                return Optional.empty();
            }
            build(Files.createDirectories(home));
        }
        return Optional.of(new Kind.Quorate(home.toAbsolutePath().resolve("bin/quorate")));
    }

    private static void build(Path home) throws IOException {
        run(Checkout.home(), "git", "archive", "-o", home.resolve("source.tar").toString(), COMMIT)
                .successfulOutput();
        run(home, "tar", "xf", "source.tar").successfulOutput();
        Path log = home.resolve("build.log");
        String command = "mvn -q -B -pl tools -am -DskipTests -Dspotless.check.skip -Dassembly.skipAssembly package";
        Process maven = Processes.start(new ProcessBuilder(command.split(" "))
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        if (!Processes.awaitExit(maven, BUILD_LIMIT) || maven.exitValue() != 0) {
            maven.destroyForcibly();
            throw new AssertionError("Commit " + COMMIT + " did not build:\n" + Logs.read(log));
        }
        Files.createFile(home.resolve("built"));
    }

    private static Result run(Path directory, String... command) {
        return Processes.run(new ProcessBuilder(command).directory(directory.toFile()));
    }
}
