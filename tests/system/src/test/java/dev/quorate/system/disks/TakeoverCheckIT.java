package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The storage commands, on a directory that stock Kafka formatted and is running on. */
@Tag("long")
class TakeoverCheckIT {
    @Test
    void aRunningKafkaControllerIsCheckedAndItsRotIsCaughtOnTakeover() throws IOException {
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.KAFKA).dynamic().start()) {
            ClusterNode node = cluster.node(1);
            Checks.write(cluster);
            assertThat(Result.ofQuorate(
                                    "storage",
                                    "check",
                                    "-c",
                                    node.settingsFile().toString())
                            .successfulOutput())
                    .contains("dynamic, with voters [1]", "metadata.version 4.4-IV2", "can take over");
            assertThat(Checks.verify(node).successfulOutput()).contains("No damage found");

            node.kill();
            Harm.FLIPPED_BIT_MID_LOG.befall(cluster, node);
            assertThat(Result.ofQuorate(
                                    "storage",
                                    "check",
                                    "-c",
                                    node.settingsFile().toString())
                            .out())
                    .contains("cannot take over");
            node.switchTo(Kind.QUORATE).start().awaitLog("quorate storage recover");
            node.stop();

            assertThat(node.switchTo(Kind.KAFKA).start().awaitExit())
                    .as("Kafka's exit code, on an unfinished repair")
                    .isNotZero();
            assertThat(node.log()).contains("repair-unfinished");
        }
    }
}
