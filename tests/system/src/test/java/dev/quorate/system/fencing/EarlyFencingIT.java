package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ListeningStandIn;
import dev.quorate.harness.Ports;
import dev.quorate.harness.Result;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class EarlyFencingIT {
    private static final String HTTP = "quorate.http.listener";

    @Test
    void aDeadBrokerIsFencedBeforeItsSessionEndsAndTheCauseIsTold() {
        try (Cluster cluster = Fencings.quorum()
                .eachNode(node -> node.set(HTTP, "127.0.0.1:" + Ports.next()))
                .start()) {
            ListeningStandIn victim = cluster.listeningStandIns(3).get(0);
            cluster.client().createTopic("orders", 6, 3);
            var fencings = new Fencings(cluster);
            victim.awaitWatched();

            victim.kill();

            fencings.await(victim.id(), Fencings.DIED);
            assertThat(fencings.watch.partitions()).hasSize(6).allSatisfy(partition -> {
                assertThat(partition.isr()).hasSize(2).doesNotContain(victim.id());
                assertThat(partition.leader()).isIn(partition.isr());
            });
            assertThat(Result.ofQuorate("history", "--bootstrap-controller", cluster.bootstrapControllers())
                            .successfulOutput()
                            .lines())
                    .anyMatch(line -> line.contains(" " + victim.id()) && line.contains("process-died"));
            Await.that("a metric counts it")
                    .untilAsserted(
                            () -> assertThat(metrics(cluster)).containsPattern("quorate_fencings_process_died\\S* 1"));
        }
    }

    /** Of all the controllers, in case the one that fenced has lost its post. */
    private static String metrics(Cluster cluster) throws IOException {
        var all = new StringBuilder();
        for (var controller : cluster.controllers()) {
            URI page = URI.create("http://" + controller.settings().get(HTTP) + "/metrics");
            try (var body = page.toURL().openStream()) {
                all.append(new String(body.readAllBytes(), StandardCharsets.UTF_8));
            }
        }
        return all.toString();
    }
}
