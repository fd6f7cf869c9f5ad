package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Directories that pass between Quorate and stock Kafka. */
@Tag("long")
class StockKafkaDirectoryIT {
    @ParameterizedTest
    @ValueSource(strings = {"3.9.2", "4.1.2", "4.4.0"})
    void kafkaBootstrapsFromOurFormatButNeverStartsOnAnUnfinishedRepair(String release) throws IOException {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, Kind.QUORATE)
                .dynamic()
                .formatWith("--release-version", "3.9")
                .build()
                .format()) {
            ClusterNode node = cluster.node(1).switchTo(Kind.kafka(release)).start();
            Checks.write(cluster);
            node.kill();
            assertThat(check(node).successfulOutput()).contains("Every record replays: metadata.version 3.9-IV0");

            Harm.FLIPPED_BIT_MID_LOG.befall(cluster, node);
            assertThat(check(node).out()).contains("cannot take over");
            node.switchTo(Kind.QUORATE)
                    .start()
                    .awaitLog("quorate storage recover")
                    .stop();
            assertThat(node.switchTo(Kind.kafka(release)).start().awaitExit()).isNotZero();
            assertThat(node.log()).contains("repair-unfinished");
        }
    }

    @Test
    void dumpLogReadsAPaddedSegment() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(1, Kind.QUORATE).start()) {
            ClusterNode node = cluster.node(1);
            Checks.write(cluster);
            node.stop();
            byte[] padding = new byte[4096];
            Arrays.fill(padding, (byte) 0x7f);
            Path segment = Files.write(Harm.newest(node, ".log"), padding, StandardOpenOption.APPEND);

            Result dump = Kind.KAFKA.run("dump-log", "--cluster-metadata-decoder", "--files", segment.toString());
            assertThat(dump.successfulOutput()).contains("CONFIG_RECORD");
            assertThat(dump.out() + dump.err()).contains("4096 invalid bytes").doesNotContain("Exception");
        }
    }

    private static Result check(ClusterNode node) {
        return Result.ofQuorate("storage", "check", "-c", node.settingsFile().toString());
    }

    @Test
    void aRunningKafkaControllerCanBeCheckedAndVerified() {
        try (Cluster cluster =
                Cluster.builder().controllers(1, Kind.KAFKA).dynamic().start()) {
            ClusterNode node = cluster.node(1);
            Checks.write(cluster);
            assertThat(check(node).successfulOutput())
                    .contains("dynamic, with voters [1]", "metadata.version 4.4-IV2", "can take over");
            assertThat(Checks.verify(node).successfulOutput()).contains("No damage found");
        }
    }
}
