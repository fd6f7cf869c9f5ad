package dev.quorate.system.disks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.WriteLoad;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes that come back with empty disks. */
@Tag("long")
class LostDiskIT {
    @Test
    void twoBlankNodesThatStartFirstNeverHarmTheSurvivor() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            Checks.write(cluster);
            ClusterNode survivor = cluster.awaitLeader();
            List<ClusterNode> blank = Checks.followers(cluster);
            survivor.stop();
            cluster.killAll();
            Path segment = Harm.newest(survivor, ".log");
            byte[] history = Files.readAllBytes(segment);
            for (ClusterNode node : blank) {
                Harm.WIPED_AND_FORMATTED.befall(cluster, node);
                node.start();
            }
            Checks.write(cluster);

            survivor.start().awaitLog("blank nodes founded a new quorum");
            Checks.assertNoneLeads(survivor);
            cluster.nodes().forEach(ClusterNode::requireRunning);
            survivor.stop();
            assertThat(segment).hasBinaryContent(history);
            assertThat(Checks.verify(survivor).exitCode()).isZero();
        }
    }

    @Test
    void twoBlankNodesThatCanReachTheSurvivorFoundNothing() throws IOException {
        try (Cluster cluster = Cluster.builder().controllers(3, Kind.QUORATE).start()) {
            Checks.write(cluster);
            cluster.killAll();
            cluster.node(1).start().awaitListening();
            Harm.WIPED_AND_FORMATTED.befall(cluster, cluster.node(2));
            Harm.WIPED_AND_FORMATTED.befall(cluster, cluster.node(3));
            Checks.assertNoneLeads(
                    cluster.node(1), cluster.node(2).start(), cluster.node(3).start());
            cluster.node(2).awaitLog("quorate storage recover");
        }
    }

    @Test
    void aNodeFormattedStandaloneBesideALiveQuorumDoesNotLead() {
        try (Cluster cluster =
                Cluster.builder().controllers(3, Kind.QUORATE).dynamic().start()) {
            WriteLoad writes = Checks.write(cluster);
            ClusterNode node = Checks.followers(cluster).get(0);
            node.kill();
            node.wipe();
            node.format(cluster.id(), List.of("--standalone")).successfulOutput();

            Checks.assertNoneLeads(node.start());
            Await.that("it follows the live quorum")
                    .until(() -> cluster.client().describeQuorum().observers().stream()
                            .anyMatch(observer -> observer.replicaId() == node.id() && observer.logEndOffset() > 0));
            writes.assertNothingLost();
        }
    }
}
