package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.WriteLoad;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nodes die or stop under load, and no acknowledged write is lost. */
class CrashIT {
    private final Cluster cluster = Cluster.builder()
            .controllers(3, Kind.QUORATE)
            .set("metadata.log.max.record.bytes.between.snapshots", 4096)
            .start();
    private final QuorumTool tool = new QuorumTool(cluster);

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void leadersAreKilledThenStoppedThenAllDieAtOnce() {
        WriteLoad load = cluster.writeLoad(16);
        for (int round = 0; round < 2; round++) {
            load.awaitProgress();
            ClusterNode leader = cluster.awaitLeader();
            leader.kill();
            load.awaitProgress();
            leader.start();
            tool.awaitHealthy();
        }

        ClusterNode leader = cluster.awaitLeader();
        assertThat(leader.stop()).as("the exit code after SIGTERM").isZero();
        load.awaitProgress();
        leader.start();
        tool.awaitHealthy();

        cluster.killAll();
        cluster.start();
        load.awaitProgress();
        load.assertNothingLost();
    }

    @Test
    void healthFollowsTheQuorumDownToNoLeader() {
        tool.awaitHealthy();
        ClusterNode leader = cluster.awaitLeader();
        List<ClusterNode> followers = tool.followers();
        assertThat(tool.ours("health", "--can-stop", 9).err()).contains("9 is not a voter");

        followers.get(0).kill();
        Await.that("the loss of one voter shows").untilAsserted(() -> {
            Result degraded = tool.ours("health");
            assertThat(degraded.exitCode()).isEqualTo(3);
            assertThat(degraded.out()).contains("voter " + followers.get(0).id() + " is down", "no more failures");
        });
        Result lastStraw = tool.ours("health", "--can-stop", followers.get(1).id(), "--json");
        assertThat(lastStraw.exitCode()).isEqualTo(1);
        assertThat(lastStraw.out()).contains("\"canStop\":false");

        leader.kill();
        Await.that("the survivor gives up on its leader")
                .until(() -> tool.ours("health").out().contains("Only 1 of 3"));
        Result leaderless = tool.ours("describe", "--status");
        assertThat(leaderless.exitCode()).isEqualTo(1);
        assertThat(leaderless.out())
                .startsWith("There is no leader.")
                .containsPattern(followers.get(1).address() + "\\s+[a-z]+\\s+\\d+\\s+\\d+\\s+up")
                .containsPattern(leader.address() + "[\\s-]+connection refused");
    }
}
