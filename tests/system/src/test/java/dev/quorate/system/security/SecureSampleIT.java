package dev.quorate.system.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Checkout;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's commands for the samples in {@code config/secure}, as written but on free ports. */
@Tag("long")
class SecureSampleIT {
    private final List<Integer> ports = List.of(Ports.next(), Ports.next(), Ports.next());

    @TempDir
    Path home;

    @Test
    void theManualsCommandsStartASecuredQuorum() throws IOException {
        Files.createSymbolicLink(home.resolve("bin"), Checkout.launcher().getParent());
        Path samples = Files.createDirectories(home.resolve("config/secure"));
        try (Stream<Path> files = Files.list(Checkout.home().resolve("config/secure"))) {
            for (Path file : files.toList()) {
                Files.writeString(samples.resolve(file.getFileName()), withFreePorts(file));
            }
        }
        List<String> scripts = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(withFreePorts(Checkout.home().resolve("docs/how-to/security.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
        Processes.run(shell(scripts.get(0))).successfulOutput();

        List<Process> servers = new ArrayList<>();
        try {
            for (int id = 1; id <= ports.size(); id++) {
                Path log = home.resolve(id + ".log");
                servers.add(
                        Processes.start(shell("exec bin/quorate server config/secure/controller-" + id + ".properties")
                                .redirectErrorStream(true)
                                .redirectOutput(log.toFile())));
            }
            Await.that("the quorum has a leader")
                    .untilAsserted(() -> assertThat(
                                    Processes.run(shell(scripts.get(1))).successfulOutput())
                            .containsPattern("LeaderId:\\s+[123]"));
            assertThat(servers).allMatch(Process::isAlive);
        } finally {
            servers.forEach(server -> server.destroyForcibly().onExit().join());
        }
    }

    private String withFreePorts(Path file) throws IOException {
        return Pattern.compile(":929([123])")
                .matcher(Files.readString(file))
                .replaceAll(port -> ":" + ports.get(Integer.parseInt(port.group(1)) - 1));
    }

    private ProcessBuilder shell(String script) {
        ProcessBuilder builder = Kind.QUORATE.command(Kind.QUORATE.cheapJvmOptions(), "", List.of());
        builder.environment()
                .merge(
                        "PATH",
                        Path.of(System.getProperty("java.home"), "bin").toString(),
                        (rest, jdk) -> jdk + File.pathSeparator + rest);
        return builder.command("sh", "-ec", script).directory(home.toFile());
    }
}
