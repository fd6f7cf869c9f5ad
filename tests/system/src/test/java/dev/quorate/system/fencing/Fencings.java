package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterBuilder;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterWatch;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Processes;
import java.time.Duration;
import java.util.List;

/** The fencings in a cluster, with the causes that its controllers log. */
final class Fencings {
    static final String DIED = "process died";
    static final String UNREACHABLE = "unreachable";

    /** Longer than controllers need to fence a broker whose host has vanished, which is the slowest early fencing. */
    static final Duration LONG_ENOUGH = Duration.ofSeconds(4);

    final ClusterWatch watch;
    private final Cluster cluster;

    Fencings(Cluster cluster) {
        this.cluster = cluster;
        watch = cluster.watch();
    }

    /** No session ends within a test, so any fencing is an early one, and no test needs to time it. */
    static ClusterBuilder quorum() {
        return Cluster.builder().controllers(3, Kind.QUORATE).set("broker.session.timeout.ms", 3_600_000);
    }

    List<String> of(int brokerId) {
        return cluster.controllers().stream()
                .flatMap(controller -> controller.log().lines())
                .filter(line -> line.contains("Fencing broker " + brokerId + ":"))
                .toList();
    }

    void await(int brokerId, String cause) {
        watch.awaitFenced(brokerId);
        Await.that("the fencing is logged").until(() -> !of(brokerId).isEmpty());
        assertThat(of(brokerId)).allMatch(line -> line.contains(cause));
    }

    /** It has never been fenced, and is not within the next seconds. */
    void assertNone(int brokerId) {
        assertStays(() -> assertThat(of(brokerId)).isEmpty());
    }

    static void assertStays(Runnable assertion) {
        for (long end = System.nanoTime() + LONG_ENOUGH.toNanos(); System.nanoTime() < end; ) {
            assertion.run();
            Await.pause(Duration.ofMillis(200));
        }
        assertion.run();
    }

    /** Shows that the controllers would have fenced it if they had had a reason. */
    void assertItsDeathIsSeen(ClusterNode broker) {
        awaitWatched(broker);
        broker.kill();
        await(broker.id(), DIED);
    }

    void awaitWatched(ClusterNode broker) {
        awaitConnections(broker.address());
    }

    /** A controller that has never reached a listener concludes nothing from failing to. It needs iproute2. */
    void awaitConnections(String address) {
        for (ClusterNode controller : cluster.controllers()) {
            if (controller.isResponsive()) {
                Await.that(controller + " is connected to " + address)
                        .pollInterval(Duration.ofMillis(100))
                        .until(() -> isConnected(controller, address));
            }
        }
    }

    private static boolean isConnected(ClusterNode node, String address) {
        var sockets = new ProcessBuilder("ss", "-Htnp", "state", "established", "dst", address);
        sockets.command().addAll(0, node.wrapper());
        return Processes.run(sockets)
                .successfulOutput()
                .contains("pid=" + node.process().pid() + ",");
    }
}
