package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    private static final Pattern DIRECTORY = Pattern.compile("brokers in (.+)");

    @Test
    void runsFromTheTarballThroughALinkToAPathWithSpacesAndCleansUp(@TempDir Path scratch) throws IOException {
        Path home = Tarball.unpackReadOnly(scratch.resolve("a b"));
        Path link = Files.createSymbolicLink(scratch.resolve("q"), home.resolve("bin/quorate"));
        ProcessBuilder demo = new ProcessBuilder(link.toString(), "demo");
        demo.environment().put("XDG_CACHE_HOME", scratch.resolve("my cache").toString());
        demo.environment().remove("QUORATE_CLASS_ARCHIVE");
        demo.environment()
                .put("QUORATE_METADATA_LOG_DIR", scratch.resolve("real-data").toString());

        Result result = Processes.run(demo);

        assertThat(result.successfulOutput())
                .contains("topic   orders-2", "retention.ms=86400000", "ALLOW User:alice to READ", "CurrentVoters:")
                .containsPattern("failover: controller \\d committed the next write \\d+ ms later");
        assertThat(result.err()).isEqualTo("Preparing the class archive; this happens once.\n");
        assertThat(scratch.resolve("my cache/quorate")).isDirectoryContaining("glob:**.jsa");
        assertThat(scratch.resolve("real-data")).doesNotExist();
        assertGone(directoryOf(result));
    }

    @Test
    @Tag("long")
    void keptItAnswersTheCommandsThatItPrints() {
        Result result = Kind.QUORATE.run("demo", "--keep");
        List<String> printed =
                result.successfulOutput().lines().map(String::strip).toList();
        try {
            List<String> suggestions = printed.stream()
                    .filter(line -> line.contains("bin/quorate"))
                    .toList();
            assertThat(suggestions).isNotEmpty();
            for (String command : suggestions) {
                Await.that(command).untilAsserted(() -> shell(command));
            }
        } finally {
            shell(printed.get(printed.size() - 1));
        }
        assertGone(directoryOf(result));
    }

    private static void shell(String command) {
        Processes.run(new ProcessBuilder("sh", "-c", command)).successfulOutput();
    }

    private static Path directoryOf(Result demo) {
        Matcher directory = DIRECTORY.matcher(demo.out());
        assertThat(directory.find()).isTrue();
        return Path.of(directory.group(1));
    }

    private static void assertGone(Path directory) {
        assertThat(directory).doesNotExist();
        Await.that("the nodes have gone")
                .until(() -> !Processes.run(new ProcessBuilder("ps", "-Aww", "-o", "args"))
                        .successfulOutput()
                        .contains(directory.toString()));
    }
}
