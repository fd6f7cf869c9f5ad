package dev.quorate.system.recovery;

import static dev.quorate.system.recovery.Operator.quorate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Restores that know less than Apache Kafka's own brokers do, with every message counted. */
@Tag("long")
class HeldBackBrokersIT {
    private static final String ACCEPT = "--accept-message-loss";

    @Test
    void aRestoreFromAnOldBackupDeletesNothingAndCanBeDoneAgain() {
        try (Cluster cluster = StockCluster.builder(3).start()) {
            var stock = new StockCluster(cluster);
            var operator = new Operator(cluster);
            stock.create("moved", List.of(101));
            stock.create("shrunk", List.of(103, 101, 102));
            Set<Long> moved = stock.fill("moved", 300);
            Path backup = operator.takeBackup();
            ClusterNode lagging = cluster.node(103);
            stock.stopReplica(lagging, "shrunk");
            Set<Long> shrunk = stock.fill("shrunk", 200);
            stock.create("late", List.of(101, 102));
            Set<Long> late = stock.fill("late", 200);
            stock.move("moved", List.of(102));
            stock.loseControllers();

            List<Object> restore = List.of(
                    "restore",
                    backup,
                    "-c",
                    cluster.node(1).settingsFile(),
                    "--save-seed",
                    operator.file("quorum.seed"),
                    "--yes");
            Result refused = quorate(restore, Operator.directoriesOf(List.of(lagging)));
            assertThat(refused.exitCode()).isEqualTo(1);
            assertThat(refused.err()).contains("each of the brokers [101, 102]");

            quorate(restore, ACCEPT).successfulOutput();
            operator.startQuorum();
            cluster.node(102).kill();
            cluster.node(102).start();
            awaitHeldBack(cluster.awaitLeader(), 101, 102);
            ClusterNode deposed = cluster.awaitLeader();
            deposed.kill();
            awaitHeldBack(cluster.awaitLeader(), 101, 102);
            deposed.start();

            Result compared = quorate(
                    List.of("storage", "compare", "--bootstrap-controller", cluster.bootstrapControllers()),
                    Operator.directoriesOf(cluster.brokers()));
            assertThat(compared.exitCode()).isEqualTo(1);
            assertThat(compared.out()).contains("Broker 101: Its copy is ahead", "Broker 102: Its copy is ahead");
            assertThat(cluster.node(101).dataDirectory().resolve("late-0")).isDirectory();
            assertThat(cluster.node(102).dataDirectory().resolve("moved-0")).isDirectory();

            assertThat(operator.letHeldBackBrokersIn())
                    .contains("Dropped: the history of")
                    .doesNotContain("MESSAGES");
            stock.awaitFullIsrs();
            stock.assertReadable("moved", moved);
            stock.assertReadable("shrunk", shrunk);
            stock.assertReadable("late", late);
        }
    }

    @Test
    void aRollBackKeepsMessagesAndItsStrayFoldersComeBack() {
        try (Cluster cluster = StockCluster.builder(1).start()) {
            var stock = new StockCluster(cluster);
            var operator = new Operator(cluster);
            stock.create("brief", List.of(101, 102));
            stock.configure("brief", "retention.ms", "1");
            stock.create("shrunk", List.of(103, 101));
            long before = cluster.client().describeQuorum().highWatermark() - 1;
            stock.configure("brief", "retention.ms", "-1");
            stock.configure("brief", "max.message.bytes", "5000");
            Set<Long> brief = stock.fill("brief", 200);
            stock.stopReplica(cluster.node(103), "shrunk");
            Set<Long> shrunk = stock.fill("shrunk", 200);
            stock.create("late", List.of(101, 102));
            Set<Long> late = stock.fill("late", 200);

            String plan = operator.rollBack(before, () -> {
                cluster.node(1).awaitLog("Broker 101 is held back").awaitLog("Broker 102 is held back");
                assertThat(cluster.node(101).dataDirectory().resolve("late-0")).isDirectory();
                copy(operator.file("broker-101.backup"), operator.file("before.backup"));
            });
            assertThat(plan).contains("  late: 1 partition;").doesNotContain("brief:", "shrunk:");
            stock.assertReadable("brief", brief);
            stock.assertReadable("shrunk", shrunk);
            assertThat(stock.config("brief", "max.message.bytes")).isNotEqualTo("5000");
            assertThat(stock.topics()).doesNotContain("late");
            assertThat(cluster.node(101).dataDirectory()).isDirectoryContaining("glob:**/late-0.*-stray");

            operator.bringStrayFoldersBack("late");
            stock.awaitFullIsrs();
            late.addAll(stock.fill("late", 10));
            stock.assertReadable("late", late);
        }
    }

    private static void copy(Path from, Path to) {
        try {
            Files.copy(from, to);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void awaitHeldBack(ClusterNode controller, int... brokers) {
        for (int id : brokers) {
            controller.awaitLog("Broker " + id + " is held back: its copy of the metadata");
        }
    }
}
