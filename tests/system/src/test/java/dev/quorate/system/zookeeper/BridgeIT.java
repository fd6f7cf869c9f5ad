package dev.quorate.system.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ZkMigration;
import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.Traffic;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The road without a stop: Kafka 3.9.2's own migration, and then a swap of its controller. */
@Tag("long")
class BridgeIT {
    private static final String MIGRATE = "zookeeper.metadata.migration.enable";

    @Test
    void quorateTakesOverAFinalizedMigrationAndNoOther() throws Exception {
        try (Cluster cluster = Cluster.builder()
                        .controllers(1, Ensemble.OLD_KAFKA)
                        .brokers(1, Ensemble.OLD_KAFKA)
                        .eachNode(Belongings::secure)
                        .build();
                var zooKeeper = new Ensemble(cluster)) {
            ClusterNode controller = cluster.node(1);
            ClusterNode broker = cluster.node(101);
            Runnable toKraft = zooKeeper.adopt(broker);
            broker.set(MIGRATE, true)
                    .set("controller.quorum.voters", controller.settings().get("controller.quorum.voters"))
                    .set("controller.listener.names", "CONTROLLER")
                    .set("initial.broker.registration.timeout.ms", 600_000)
                    .start();
            cluster.format(controller);
            Admin admin = cluster.admin();
            Await.that("the broker serves")
                    .until(() -> admin.describeCluster().nodes().get().size() == 1);
            var belongings = new Belongings(cluster);
            belongings.create();

            try (Traffic traffic = Traffic.start(cluster)) {
                controller
                        .set(MIGRATE, true)
                        .set("zookeeper.connect", zooKeeper.connect())
                        .set("inter.broker.listener.name", "PLAINTEXT")
                        .start();
                Await.that("the metadata is copied")
                        .failFast(controller::requireRunning)
                        .until(() -> !zooKeeper.read("/migration").contains("\"kraft_metadata_offset\":-1"));
                assertThat(zooKeeper.quorate("import", "--dry-run").out()).contains("Obstacle: /migration");
                broker.stop();
                toKraft.run();
                broker.unset(MIGRATE)
                        .set("authorizer.class.name", Belongings.STANDARD_AUTHORIZER)
                        .start();
                cluster.awaitReady();

                controller.stop();
                controller
                        .unset(MIGRATE)
                        .unset("zookeeper.connect")
                        .switchTo(Kind.QUORATE)
                        .start();
                assertThat(controller.awaitExit()).isEqualTo(1);
                assertThat(controller.log()).contains(ZkMigration.REFUSAL);

                controller.switchTo(Ensemble.OLD_KAFKA).start();
                Await.that("the migration is finalized")
                        .until(() -> Result.ofQuorate(
                                                "storage",
                                                "check",
                                                "-c",
                                                controller.settingsFile().toString())
                                        .exitCode()
                                == 0);
                controller.stop();
                controller.switchTo(Kind.QUORATE).start();
                cluster.awaitLeader();
                traffic.awaitProgress();

                broker.stop();
                broker.switchTo(Kind.KAFKA).start();
                cluster.awaitReady();
                traffic.awaitProgress();
                traffic.verify();
            }
            // Kafka's migration is a second opinion on what the znodes mean.
            zooKeeper
                    .quorate("verify", "--bootstrap-controller", cluster.bootstrapControllers())
                    .successfulOutput();
            belongings.requireIntact();
        }
    }
}
