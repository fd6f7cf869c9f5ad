package dev.quorate.system.recovery;

import static dev.quorate.system.recovery.Operator.quorate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A sample of the recovery property under Apache Kafka's own brokers: a random history, a backup of random age, a random
 * subset of the copies, and brokers that run on or are down. The test then does only what the tools say, and counts the
 * messages of every topic that no plan named. {@code -Dquorate.seed=N} draws another sample.
 */
@Tag("long")
class SampledRecoveryIT {
    private static final int DISASTERS = 2;
    private static final int EVENTS = 5;
    private static final String ACCEPT = "--accept-message-loss";

    private final Random random = new Random(new SplittableRandom(Long.getLong("quorate.seed", 1)).nextLong());
    private final Map<String, Set<Long>> owed = new TreeMap<>();
    private final List<Path> backups = new ArrayList<>();
    private int topicsCreated;

    @Test
    void aRecoveryRefusesOrLosesOnlyWhatItNamed() {
        try (Cluster cluster = StockCluster.builder(1).start()) {
            var stock = new StockCluster(cluster);
            create(cluster, stock);
            for (int disaster = 0; disaster < DISASTERS; disaster++) {
                live(cluster, stock);
                stock.loseControllers();
                cluster.brokers().stream()
                        .filter(broker -> random.nextInt(3) == 0)
                        .forEach(ClusterNode::kill);
                recover(cluster);
                stock.awaitFullIsrs();
                owed.forEach(stock::assertReadable);
                System.out.println("Counted "
                        + owed.values().stream().mapToInt(Set::size).sum() + " messages in " + owed.keySet());
            }
        }
    }

    private void live(Cluster cluster, StockCluster stock) {
        int backupAt = random.nextInt(EVENTS);
        for (int event = 0; event < EVENTS; event++) {
            if (event == backupAt) {
                backups.add(cluster.directory().resolve(backups.size() + ".backup"));
                quorate(
                                "backup",
                                "--bootstrap-controller",
                                cluster.bootstrapControllers(),
                                "-o",
                                backups.get(backups.size() - 1))
                        .successfulOutput();
            }
            switch (owed.isEmpty() ? 0 : random.nextInt(3)) {
                case 0 -> create(cluster, stock);
                case 1 -> stock.move(pick(List.copyOf(owed.keySet())), twoBrokers(cluster));
                default ->
                    stock.configure(pick(List.copyOf(owed.keySet())), "retention.ms", pick(List.of("-1", "86400000")));
            }
            String topic = pick(List.copyOf(owed.keySet()));
            owed.get(topic).addAll(stock.fill(topic, 50));
        }
        if (random.nextBoolean()) {
            pick(cluster.brokers()).stop();
        }
        owed.forEach((topic, messages) -> messages.addAll(stock.fill(topic, 50)));
    }

    private void create(Cluster cluster, StockCluster stock) {
        String topic = "t" + topicsCreated++;
        stock.create(topic, twoBrokers(cluster));
        owed.put(topic, new HashSet<>());
    }

    private List<Integer> twoBrokers(Cluster cluster) {
        List<Integer> ids =
                new ArrayList<>(cluster.brokers().stream().map(ClusterNode::id).toList());
        Collections.shuffle(ids, random);
        return ids.subList(0, 2);
    }

    private void recover(Cluster cluster) {
        ClusterNode controller = cluster.node(1);
        List<Object> restore =
                new ArrayList<>(List.of("restore", pick(backups), "-c", controller.settingsFile(), "--yes"));
        restore.addAll(pick(List.of(List.of(), List.of(), List.of("--roll-back"), List.of("--roll-back", "--exact"))));
        restore.addAll(Operator.directoriesOf(cluster.brokers().stream()
                .filter(broker -> random.nextBoolean())
                .toList()));
        Result plan = quorate(restore);
        if (plan.exitCode() != 0) {
            assertThat(plan.err()).contains("Nothing was changed", ACCEPT);
            plan = quorate(restore, ACCEPT);
        }
        plan.successfulOutput();
        System.out.println(restore + "\n" + plan.err());
        controller.start();

        String verdicts = compare(cluster).out();
        if (verdicts.contains("ahead of what the recovery kept")) {
            // The quorum has had the running brokers' fetches, and must not have let one of them do harm.
            cluster.brokers().stream()
                    .filter(broker -> broker.isRunning() && verdicts.contains(broker.id() + ": Its copy is ahead"))
                    .forEach(broker -> controller.awaitLog("Broker " + broker.id() + " is held back"));
            controller.kill();
            if (random.nextBoolean()) {
                controller.wipe();
            }
            plan = quorate(
                    "storage",
                    "recover",
                    "-c",
                    controller.settingsFile(),
                    Operator.directoriesOf(cluster.brokers()),
                    "--yes");
            plan.successfulOutput();
            System.out.println(plan.err());
            controller.start();
        }
        String named = plan.err();
        owed.keySet().removeIf(topic -> named.contains("\n  " + topic + ": 1 partition;"));
        String waiting = compare(cluster).out();
        cluster.brokers().stream()
                .filter(broker -> waiting.contains(broker.id() + ": It is held back until it has restarted"))
                .forEach(ClusterNode::kill);
        cluster.start().awaitReady();
        Await.that("every broker agrees").untilAsserted(() -> compare(cluster).successfulOutput());
    }

    private static Result compare(Cluster cluster) {
        cluster.awaitLeader();
        return quorate(
                List.of("storage", "compare", "--bootstrap-controller", cluster.bootstrapControllers()),
                Operator.directoriesOf(cluster.brokers()));
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
