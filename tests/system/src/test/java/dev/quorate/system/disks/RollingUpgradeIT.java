package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.PreviousRelease;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class RollingUpgradeIT {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQuorumRollsFromThePreviousReleaseUnderLoad(boolean dynamic) throws IOException {
        Kind previous = PreviousRelease.find()
                .orElseGet(() -> abort("This checkout's history lacks commit " + PreviousRelease.COMMIT
                        + ". Fetch it, or name a build of it with -Dquorate.previous.home."));
        ClusterBuilder builder = Cluster.builder().controllers(3, previous);
        try (Cluster cluster = (dynamic ? builder.dynamic() : builder).start()) {
            WriteLoad writes = cluster.writeLoad(4);
            writes.awaitProgress();
            // A node that starts while another is down cannot finish joining, so all three must have the log first.
            cluster.controllers().forEach(Checks::awaitSound);
            for (ClusterNode node : cluster.controllers()) {
                assertThat(node.stop()).isZero();
                writes.awaitProgress();
                node.switchTo(Kind.QUORATE).start().awaitListening();
                writes.awaitProgress();
                Checks.awaitSound(node);
                assertThat(node.metadataDirectory().resolve("quorate-state")).exists();
            }
            cluster.awaitLeader().kill();
            writes.awaitProgress();
            writes.assertNothingLost();
            for (ClusterNode node : cluster.controllers()) {
                assertThat(node.log()).doesNotContain("damaged", "invariant");
            }
        }
    }
}
