package dev.quorate.system.disks;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.WriteLoad;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An operator edits {@code controller.quorum.voters}. */
@Tag("long")
class VoterListIT {
    private static final String VOTERS = "controller.quorum.voters";

    @Test
    void aListGrowsFromThreeToFiveThoughTheOldVotersCrashHalfWay() {
        try (Cluster cluster = Cluster.builder().controllers(5, Kind.QUORATE).build()) {
            List<ClusterNode> five = cluster.controllers();
            List<ClusterNode> three = five.subList(0, 3);
            three.forEach(node -> node.set(VOTERS, listOf(three)));
            cluster.format();
            three.forEach(ClusterNode::start);
            WriteLoad writes = Checks.write(cluster);

            restartWith(cluster.node(1), five);
            cluster.node(4).start().awaitLog("its repair is over");
            cluster.node(5).start().awaitLog("its repair is over");
            cluster.killAll();
            Checks.assertNoneLeads(
                    cluster.node(1).start(),
                    cluster.node(4).start(),
                    cluster.node(5).start());

            restartWith(cluster.node(2), five);
            restartWith(cluster.node(3), five);
            cluster.awaitReady().awaitLeader().awaitLog("alone is in force");
            // Voters learn that the old list is gone from the leader's answers, as they do of a write.
            Checks.write(cluster);
            cluster.node(1).kill();
            cluster.node(2).kill();

            Checks.write(cluster);
            writes.assertNothingLost();
        }
    }

    private static void restartWith(ClusterNode node, List<ClusterNode> voters) {
        node.kill();
        node.set(VOTERS, listOf(voters)).start();
    }

    private static String listOf(List<ClusterNode> voters) {
        return voters.stream().map(node -> node.id() + "@" + node.address()).collect(Collectors.joining(","));
    }
}
