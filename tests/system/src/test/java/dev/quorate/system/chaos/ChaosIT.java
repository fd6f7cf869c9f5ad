package dev.quorate.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quorate.harness.Hosts;
import dev.quorate.harness.Processes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Five voters and two observers under kills, pauses, partitions, packet loss, full disks and flipped bits. The system
 * properties {@code chaos.seed} and {@code chaos.seconds} choose the faults and the length.
 */
@Tag("long")
class ChaosIT {
    @Test
    void clientsSeeOneHistoryAndNothingIsLost() throws IOException, InterruptedException {
        assumeTrue(Hosts.areAvailable(), "This test needs " + Hosts.NEEDS);
        long seed = Long.getLong("chaos.seed", 1);
        long seconds = Long.getLong("chaos.seconds", 20 * 60);

        Process run = Processes.start(Hosts.commandFor(ChaosRun.class, Long.toString(seed), Long.toString(seconds))
                .redirectErrorStream(true));
        run.inputReader(StandardCharsets.UTF_8).lines().forEach(System.out::println);

        assertThat(run.waitFor())
                .as("the exit code of the run with seed %d", seed)
                .isZero();
    }
}
