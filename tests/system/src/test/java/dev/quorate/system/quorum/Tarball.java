package dev.quorate.system.quorum;

import dev.quorate.harness.Checkout;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The distribution that {@code mvn package} made. */
final class Tarball {
    private Tarball() {}

    /** Returns the directory, which is then the installation. */
    static Path unpackReadOnly(Path directory) throws IOException {
        Path tarball;
        try (var found = Files.newDirectoryStream(Checkout.home().resolve("tools/target"), "quorate-*.tar.gz")) {
            tarball = found.iterator().next();
        }
        String home = Files.createDirectories(directory).toString();
        Processes.run(new ProcessBuilder("tar", "-xzf", tarball.toString(), "-C", home, "--strip-components=1"))
                .successfulOutput();
        Processes.run(new ProcessBuilder("chmod", "-R", "a-w", home)).successfulOutput();
        return directory;
    }
}
