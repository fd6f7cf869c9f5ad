package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Checkout;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the launcher hands to the JVM, seen by a script that stands in for it. */
class LauncherIT {
    @TempDir
    private Path home;

    @BeforeEach
    void install() throws IOException {
        for (String folder : List.of("bin", "lib", "jdk/bin")) {
            Files.createDirectories(home.resolve(folder));
        }
        Files.copy(Checkout.launcher(), home.resolve("bin/quorate"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createFile(home.resolve("lib/quorate.jar"));
        Path java = Files.writeString(home.resolve("jdk/bin/java"), "#!/bin/sh\necho \"$*\" >>\"$CALLS\"\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aJdkHasOneArchiveByWhateverPathItIsReached() throws IOException {
        Path link = Files.createSymbolicLink(home.resolve("default-jdk"), home.resolve("jdk"));

        run("prepare", Map.of());
        run("prepare", Map.of("JAVA_HOME", link.toString()));

        assertThat(calls().stream().map(call -> call.replaceAll(".*-Dquorate.archive=(.+?jsa).*", "$1")))
                .hasSize(2)
                .allMatch(archive -> archive.endsWith(".jsa"))
                .satisfies(archives -> assertThat(archives.get(1)).isEqualTo(archives.get(0)));
    }

    @Test
    void theNodesOptionsStayOutOfTheBackgroundPreparation() {
        run("server", Map.of("JAVA_OPTS", "-javaagent:exporter.jar=7071"));

        assertThat(Await.that("both JVMs start").until(this::calls, calls -> calls.size() == 2))
                .allMatch(call -> call.contains("-javaagent") == call.endsWith(" server"));
    }

    private void run(String command, Map<String, String> variables) {
        ProcessBuilder launcher = new ProcessBuilder(home.resolve("bin/quorate").toString(), command);
        launcher.environment().put("JAVA_HOME", home.resolve("jdk").toString());
        launcher.environment().put("XDG_CACHE_HOME", home.resolve("cache").toString());
        launcher.environment().put("QUORATE_CLASS_ARCHIVE", "auto");
        launcher.environment().put("CALLS", home.resolve("calls").toString());
        launcher.environment().putAll(variables);
        Processes.run(launcher).successfulOutput();
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(home.resolve("calls"));
    }
}
