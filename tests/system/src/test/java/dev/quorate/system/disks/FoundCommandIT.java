package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FoundCommandIT {
    private static Result found(ClusterNode node) {
        return Result.ofQuorate("storage", "found", "-c", node.settingsFile().toString(), "--yes");
    }

    @Test
    void twoOfThreeFoundAQuorumOnlyOnTheWordThatTheRunningProcessWasGiven() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).build().format()) {
            ClusterNode first = cluster.node(1);
            assertThat(found(first).err()).contains("no running node is waiting");

            first.start().awaitLog("quorate storage found");
            first.kill();
            assertThat(found(first).err()).contains("no running node is waiting");

            first.start();
            Await.that("it takes consent").until(() -> found(first).exitCode() == 0);
            first.kill();

            cluster.node(2).start().awaitLog("quorate storage found");
            Checks.assertNoneLeads(first.start(), cluster.node(2));
            Await.that("it takes consent again").until(() -> {
                Result result = found(first);
                return result.exitCode() == 0
                        && result.err().contains(cluster.node(3).address());
            });
            Checks.write(cluster).assertNothingLost();
            assertThat(found(first).exitCode()).isEqualTo(1);
        }
    }
}
