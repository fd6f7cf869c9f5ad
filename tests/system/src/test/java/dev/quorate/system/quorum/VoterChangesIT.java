package dev.quorate.system.quorum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.ControllerClient;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.WriteLoad;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A dynamic quorum changes its voters under writes. */
class VoterChangesIT {
    private Cluster cluster;
    private QuorumTool tool;
    private WriteLoad load;

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void growsToFiveAndShrinksToThreeThroughBothTools() {
        start(Cluster.builder().controllers(1, Kind.QUORATE).dynamic());
        List<ClusterNode> joiners = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            joiners.add(cluster.add(Role.CONTROLLER, Kind.QUORATE).start());
        }
        joiners.forEach(tool::awaitObserver);

        assertThat(tool.ours("add-controller", "-i", 2, "--dry-run").successfulOutput())
                .startsWith("DRY RUN of adding");
        assertThat(tool.voters()).containsExactly(1);
        tool.ours("add-controller", "-i", 2).successfulOutput();
        String byKafka = tool.kafkas("--command-config", cluster.node(3).settingsFile(), "add-controller")
                .successfulOutput();
        assertVoters(1, 2, 3);
        String byUs = tool.ours("--command-config", cluster.node(4).settingsFile(), "add-controller")
                .successfulOutput();
        tool.ours("add-controller", "--controller-id", 5).successfulOutput();
        assertVoters(1, 2, 3, 4, 5);
        assertThat(byKafka).isEqualTo(added(cluster.node(3)));
        assertThat(byUs).isEqualTo(added(cluster.node(4)));

        ClusterNode first = cluster.awaitLeader();
        byKafka = tool.kafkas("remove-controller", "-i", first.id(), "--controller-directory-id=" + first.directoryId())
                .successfulOutput();
        load.awaitProgress();
        Await.that("the removed leader hands over")
                .until(() -> !cluster.awaitLeader().equals(first));
        tool.awaitHealthy();
        ClusterNode second = cluster.awaitLeader();
        byUs = tool.ours("remove-controller", "-i", second.id(), "--yes").successfulOutput();
        assertThat(byKafka).isEqualTo(removed(first));
        assertThat(byUs).isEqualTo(removed(second));

        first.stop();
        second.stop();
        assertThat(tool.voters()).hasSize(3).doesNotContain(first.id(), second.id());
        load.awaitProgress();
        load.assertNothingLost();
    }

    @Test
    void movesItsLeaderAndSurvivesALostDisk() {
        start(Cluster.builder().controllers(3, Kind.QUORATE).dynamic());
        ClusterNode heir = tool.followers().get(0);
        assertThat(tool.ours("transfer-leadership", "--to", heir.id()).successfulOutput())
                .startsWith("Controller " + heir.id() + " now leads");
        tool.awaitHealthy();
        tool.ours("transfer-leadership").successfulOutput();
        tool.awaitHealthy();
        assertRefused(tool.ours("remove-controller", "-i", 9, "--dry-run"), "9 is not a voter");
        assertRefused(tool.ours("add-controller", "-i", 9, "--dry-run"), "9 is not fetching");

        ClusterNode unlucky = tool.followers().get(0);
        ClusterNode healthy = tool.followers().get(1);
        assertRefused(tool.ours("replace-controller", unlucky.id(), "--yes"), "nothing to replace");
        unlucky.kill();
        unlucky.wipe();
        String removal = "--controller-directory-id=" + healthy.directoryId();
        assertRefused(tool.ours("remove-controller", "-i", healthy.id(), removal), String.valueOf(unlucky.id()));
        assertRefused(
                tool.ours("remove-controller", "-i", healthy.id(), removal, "--dry-run"), String.valueOf(unlucky.id()));
        Result byKafka = tool.kafkas("remove-controller", "-i", healthy.id(), removal);
        assertThat(byKafka.exitCode()).isEqualTo(1);
        assertThat(tool.voters()).containsExactly(1, 2, 3);

        Path settings = unlucky.settingsFile();
        var replacing = CompletableFuture.supplyAsync(
                () -> tool.ours("replace-controller", unlucky.id(), "--format", settings, "--yes"));
        Await.that("the new disk is formatted").until(() -> replacing.isDone() || unlucky.directoryId() != null);
        unlucky.start();
        assertThat(replacing.join().successfulOutput())
                .contains("is a voter again, with directory id " + unlucky.directoryId());

        assertVoters(1, 2, 3);
        healthy.kill();
        load.awaitProgress();
        load.assertNothingLost();
    }

    @Test
    void aStaticQuorumBecomesDynamicAndAControllerJoinsByItself() {
        start(Cluster.builder().controllers(2, Kind.QUORATE));
        assertRefused(tool.ours("remove-controller", "-i", 2, "--yes"), "static");

        UpdateFeaturesRequestData upgrade = new UpdateFeaturesRequestData().setTimeoutMs(30_000);
        upgrade.featureUpdates()
                .add(new UpdateFeaturesRequestData.FeatureUpdateKey()
                        .setFeature("kraft.version")
                        .setMaxVersionLevel((short) 1));
        ControllerClient client = cluster.client();
        Await.that("the leader has heard from every voter and upgrades")
                .untilAsserted(() -> assertThat(client.call(upgrade, UpdateFeaturesResponseData.class))
                        .returns((short) 0, UpdateFeaturesResponseData::errorCode));
        for (ClusterNode node : cluster.controllers()) {
            tool.awaitHealthy();
            node.stop();
            useBootstrapServers(node).start();
        }
        tool.awaitHealthy();
        assertThat(tool.ours("describe", "--status").successfulOutput())
                .contains(cluster.node(2).directoryId().toString());

        ClusterNode joiner = cluster.add(Role.CONTROLLER, Kind.QUORATE);
        joiner.set("controller.quorum.auto.join.enable", true).start();
        Await.that("it joins").until(() -> tool.voters().contains(joiner.id()));
        assertVoters(1, 2, 3);
        load.assertNothingLost();
    }

    private void start(ClusterBuilder plan) {
        cluster = plan.start();
        tool = new QuorumTool(cluster);
        load = cluster.writeLoad(2);
        tool.awaitHealthy();
    }

    private ClusterNode useBootstrapServers(ClusterNode node) {
        return node.unset("controller.quorum.voters")
                .set("controller.quorum.bootstrap.servers", cluster.bootstrapControllers());
    }

    private void assertVoters(Integer... ids) {
        assertThat(tool.voters()).containsExactly(ids);
        tool.awaitHealthy();
        load.awaitProgress();
    }

    private static void assertRefused(Result result, String reason) {
        assertThat(result.exitCode()).as(result.out()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains(reason);
    }

    private static String added(ClusterNode node) {
        return "Added controller %d with directory id %s and endpoints: CONTROLLER://%s\n"
                .formatted(node.id(), node.directoryId(), node.address());
    }

    private static String removed(ClusterNode node) {
        return "Removed KRaft controller %d with directory id %s\n".formatted(node.id(), node.directoryId());
    }
}
