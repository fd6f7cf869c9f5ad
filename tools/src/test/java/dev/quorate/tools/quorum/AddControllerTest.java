package dev.quorate.tools.quorum;

import static dev.quorate.tools.local.LocalNodes.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.node.protocol.api.Apis;
import dev.quorate.tools.cli.ExitCode;
import dev.quorate.tools.local.LocalNode;
import dev.quorate.tools.local.LocalNodes;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddControllerTest {
    @Test
    void aWaitCoversAControllerThatHasCaughtUpAndNotRegistered(@TempDir Path home) {
        try (LocalNodes cluster = new LocalNodes(home, 1).startDynamic()) {
            LocalNode newVoter = cluster.add(2, "controller").format("--no-initial-controllers");
            newVoter.faults.lose((port, api) -> api == Apis.CONTROLLER_REGISTRATION);
            newVoter.start();
            eventually(() -> assertThat(
                            cluster.run("metadata-quorum add-controller -i 2").err())
                    .contains("INVALID_REQUEST", "--wait"));

            CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS)
                    .execute(() -> newVoter.faults.lose((port, api) -> false));

            assertThat(cluster.succeed("metadata-quorum add-controller -i 2 --wait 90"))
                    .startsWith("Added controller 2");
            assertThat(cluster.run("metadata-quorum add-controller -i 2 --wait 90")
                            .exitCode())
                    .as("a voter is not added twice")
                    .isEqualTo(ExitCode.FAILED);
        }
    }
}
