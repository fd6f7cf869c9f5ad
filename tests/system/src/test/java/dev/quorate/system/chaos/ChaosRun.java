package dev.quorate.system.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Hosts;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Requests;
import dev.quorate.harness.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.message.DescribeConfigsResponseData;

/** The body of {@link ChaosIT}, as a program for fresh namespaces. Its arguments are a seed and a number of seconds. */
final class ChaosRun {
    private ChaosRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Cluster cluster = Hosts.spread(Cluster.builder())
                .controllers(5, Kind.QUORATE)
                .observers(2)
                .eachNode(SmallDisks::create)
                .set("internal.metadata.log.segment.bytes", 100_000)
                .set("metadata.log.max.record.bytes.between.snapshots", 150_000)
                .set("metadata.max.retention.bytes", 1_000_000)
                .build()) {
            try {
                run(
                        cluster.format().start().awaitReady(),
                        Long.parseLong(arguments[0]),
                        Duration.ofSeconds(Long.parseLong(arguments[1])));
            } finally {
                cluster.killAll();
                cluster.nodes().forEach(SmallDisks::remove);
            }
        }
    }

    private static void run(Cluster cluster, long seed, Duration duration) throws IOException, InterruptedException {
        cluster.standInBrokers(1);
        var faults = new Faults(cluster, seed);
        var clients = new Clients(cluster);
        try (clients) {
            for (long end = System.nanoTime() + duration.toNanos(); System.nanoTime() < end; ) {
                faults.playRound();
                long before = clients.writes.get();
                Await.that("writes resume").until(() -> clients.writes.get() > before + 50);
            }
        }

        assertThat(clients.history.violations()).isEmpty();
        assertThat(faults.counts()).containsOnlyKeys(Faults.Fault.values());
        assertThat(List.of(clients.leaderReads.get(), clients.cacheReads.get(), (long) clients.createdTopics.size()))
                .doesNotContain(0L);
        for (ClusterNode node : cluster.nodes()) {
            Await.that(node + " holds every acknowledged topic").until(() -> holdsAll(node, clients.createdTopics));
        }
        long repairs = cluster.controllers().stream()
                .flatMap(node -> node.log().lines())
                .filter(line -> line.contains("its repair is over"))
                .count();
        System.out.printf(
                "Linearizable: %d writes, %d reads of a leader, %d of a cache, %d topics, %d epochs, %d repairs; faults %s%n",
                clients.writes.get(),
                clients.leaderReads.get(),
                clients.cacheReads.get(),
                clients.createdTopics.size(),
                cluster.client().describeQuorum().leaderEpoch(),
                repairs,
                faults.counts());
    }

    private static boolean holdsAll(ClusterNode node, Set<String> topics) {
        try (Wire wire = node.connect()) {
            return wire
                    .call(Requests.describeTopicConfig(topics, "retention.ms"), DescribeConfigsResponseData.class)
                    .results()
                    .stream()
                    .allMatch(result -> result.errorCode() == 0);
        }
    }
}
