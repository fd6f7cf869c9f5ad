package dev.quorate.system.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Result;
import dev.quorate.harness.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The audit trail beside Apache Kafka's own brokers, controllers and tools. */
@Tag("long")
class AuditWithKafkaIT {
    @Test
    void findsWhoDeletedATopicWhileStockBrokersCarryMessages() throws Exception {
        try (Cluster cluster = Cluster.builder()
                        .controllers(3, Kind.QUORATE)
                        .brokers(3, Kind.KAFKA)
                        .start();
                Traffic traffic = Traffic.start(cluster)) {
            cluster.client().createTopic("orders", 2, 3);
            Await.that("a broker forwards the deletion")
                    .ignoreExceptions()
                    .untilAsserted(() -> cluster.admin()
                            .deleteTopics(List.of("orders"))
                            .all()
                            .get());
            ClusterNode lost = cluster.awaitLeader();
            lost.kill();
            traffic.awaitProgress();

            String deleted = "User:ANONYMOUS 127.0.0.1 DeleteTopics  deleted topic orders";
            assertThat(Audit.at("--bootstrap-server", cluster.bootstrapServers(), "history", "--topic", "orders")
                            .successfulOutput())
                    .contains(deleted);
            assertThat(Audit.at("--directory", cluster.brokers().get(0).dataDirectory(), "history")
                            .successfulOutput())
                    .contains(deleted);
            assertThat(Kind.KAFKA
                            .run(
                                    "dump-log",
                                    "--cluster-metadata-decoder",
                                    "--files",
                                    files(lost, ".log").stream()
                                            .map(Path::toString)
                                            .collect(Collectors.joining(",")))
                            .successfulOutput())
                    .contains("REMOVE_TOPIC_RECORD")
                    .doesNotContain("Error at");
            traffic.verify();
        }
    }

    static List<Kind> controllers() {
        return List.of(Kind.QUORATE, Kind.KAFKA);
    }

    @ParameterizedTest
    @MethodSource("controllers")
    void aLiveQuorumIsReadAsFarBackAsItsDirectory(Kind kind) throws IOException {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, kind)
                .set("metadata.log.max.record.bytes.between.snapshots", 1500)
                .set("internal.metadata.log.segment.bytes", 2000)
                .set("internal.metadata.max.batch.size.in.bytes", 1500)
                .set("metadata.max.idle.interval.ms", 0)
                .start()) {
            var audit = new Audit(cluster);
            ClusterNode node = cluster.awaitLeader();
            cluster.standInBrokers(1);
            cluster.client().createTopic("counter", 1, 1);
            int last = countUpToSnapshots(audit, 0, 3);
            node.stop();
            node.start();
            last = countUpToSnapshots(audit, last, 6);
            assertThat(audit.lines("history", "--kind", "topic-config", "--topic", "counter"))
                    .map(Audit::newValueOf)
                    .isEqualTo(LongStream.rangeClosed(1, last).boxed().toList());

            long bytes = 0;
            for (String suffix : List.of(".log", ".checkpoint")) {
                for (Path file : files(node, suffix)) {
                    bytes += Files.size(file);
                }
            }
            node.stop();
            node.set("metadata.max.retention.bytes", bytes * 2 / 3).start();
            Await.that("retention has run")
                    .untilAsserted(
                            () -> assertThat(audit.run("history", "--since", 0).exitCode())
                                    .isEqualTo(3));

            long newestSnapshot = files(node, ".checkpoint").stream()
                    .mapToLong(file -> Audit.number("(\\d{20})-", file.toString()))
                    .max()
                    .orElseThrow();
            Await.that("both agree").untilAsserted(() -> {
                List<String> live = audit.lines("history", "--topic", "counter");
                assertThat(live)
                        .isNotEmpty()
                        .isEqualTo(Audit.at("--directory", node.dataDirectory(), "history", "--topic", "counter")
                                .successfulOutput()
                                .lines()
                                .toList());
                assertThat(Audit.offsetOf(live.get(0))).isLessThan(newestSnapshot);
                assertThat(audit.lines(
                                "watch",
                                "--topic",
                                "counter",
                                "--after",
                                Audit.offsetOf(live.get(0)),
                                "--count",
                                live.size() - 1))
                        .isEqualTo(live.subList(1, live.size()));
            });
            Result gap = audit.run("watch", "--after", 1);
            assertThat(gap.exitCode()).isEqualTo(1);
            assertThat(gap.err()).contains("reaches back only to");
        }
    }

    /** Returns the last value written. */
    private static int countUpToSnapshots(Audit audit, int from, int snapshots) {
        var last = new AtomicInteger(from);
        Await.that(snapshots + " snapshots")
                .pollInterval(Duration.ofMillis(200))
                .until(() -> {
                    audit.countUp("counter", last.get() + 1, last.addAndGet(5));
                    return files(audit.cluster().awaitLeader(), ".checkpoint").size() > snapshots;
                });
        return last.get();
    }

    private static List<Path> files(ClusterNode node, String suffix) throws IOException {
        try (var files = Files.list(node.metadataDirectory())) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
