package dev.quorate.system.fencing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.harness.ListeningStandIn;
import dev.quorate.harness.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * What looks a little like a broker's death, and is not. A second broker stays healthy, for controllers draw no conclusion
 * from the silence of most of the brokers.
 */
@Tag("long")
class LivingBrokerIT {
    private static final int BROKER = 101;
    private static final int BACKLOG = 5;

    @Test
    void aPausedBrokerIsNotFencedEvenWithItsBacklogFullAndThroughAFailover() throws IOException {
        try (Cluster cluster = Fencings.quorum()
                .brokers(2, Kind.QUORATE)
                .set(Role.BROKER, "socket.listen.backlog.size", BACKLOG)
                .start()) {
            var fencings = new Fencings(cluster);
            ClusterNode broker = cluster.node(BROKER);
            fencings.awaitWatched(broker);

            broker.pause();
            fencings.assertNone(BROKER);

            fillBacklog(broker);
            restart(cluster.awaitLeader());
            fencings.assertNone(BROKER);

            broker.resume();
            fencings.assertItsDeathIsSeen(broker);
        }
    }

    @Test
    void aBrokerIsNotFencedWhenControllersPauseOrFailOver() {
        try (Cluster cluster = Fencings.quorum().brokers(2, Kind.QUORATE).start()) {
            var fencings = new Fencings(cluster);
            fencings.awaitWatched(cluster.node(BROKER));

            ClusterNode leader = cluster.awaitLeader();
            leader.pause();
            cluster.awaitLeader();
            Await.pause(Duration.ofSeconds(2));
            leader.resume();

            cluster.controllers().forEach(ClusterNode::pause);
            Await.pause(Duration.ofSeconds(3));
            cluster.controllers().forEach(ClusterNode::resume);

            restart(cluster.awaitLeader());
            fencings.assertNone(BROKER);
            fencings.assertItsDeathIsSeen(cluster.node(BROKER));
        }
    }

    @Test
    void aBrokerIsNotFencedWhenItsConnectionsAreReset() throws IOException {
        try (Cluster cluster = Fencings.quorum().start()) {
            ListeningStandIn broker = cluster.listeningStandIns(2).get(0);
            var fencings = new Fencings(cluster);

            for (int reset = 0; reset < 5; reset++) {
                broker.awaitWatched();
                broker.resetConnections();
            }

            fencings.assertNone(broker.id());
            broker.awaitWatched();
            broker.kill();
            fencings.await(broker.id(), Fencings.DIED);
        }
    }

    @Test
    void theDeathOfAProxyIsNotThatOfTheBrokerBehindIt() throws IOException {
        int port = Ports.next();
        try (Cluster cluster = behindProxy(port)) {
            var fencings = new Fencings(cluster);
            try (var proxy = new Proxy(port, cluster.node(BROKER).port())) {
                fencings.awaitConnections("127.0.0.1:" + port);
                assertThat(proxy.connections()).isPositive();
            }
            fencings.assertNone(BROKER);

            // The broker has outlived the evidence, so that must not count when it is next silent for a moment.
            cluster.node(BROKER).pause();
            restart(cluster.awaitLeader());
            fencings.assertNone(BROKER);
        }
    }

    @Test
    void aProxyThatOutlivesItsBrokerIsNotFloodedWithConnections() throws IOException {
        int port = Ports.next();
        try (Cluster cluster = behindProxy(port);
                var proxy = new Proxy(port, cluster.node(BROKER).port())) {
            new Fencings(cluster).awaitConnections("127.0.0.1:" + port);
            long start = System.nanoTime();

            cluster.node(BROKER).kill();
            Await.pause(Fencings.LONG_ENOUGH);

            long connections = proxy.connections();
            assertThat(connections / Duration.ofNanos(System.nanoTime() - start).toSeconds())
                    .as("connections a second")
                    .isLessThan(100);
        }
    }

    private static Cluster behindProxy(int port) {
        return Fencings.quorum()
                .brokers(2, Kind.QUORATE)
                .eachNode(node -> {
                    if (node.id() == BROKER) {
                        node.set("advertised.listeners", "PLAINTEXT://127.0.0.1:" + port);
                    }
                })
                .start();
    }

    private static void restart(ClusterNode node) {
        node.kill();
        node.start().awaitListening();
    }

    /** A connection keeps its place in the backlog after its client has closed it. */
    private static void fillBacklog(ClusterNode paused) throws IOException {
        for (int attempt = 0; attempt < 4 * BACKLOG; attempt++) {
            try (var socket = new Socket()) {
                socket.connect(new InetSocketAddress(paused.host(), paused.port()), 500);
            } catch (SocketTimeoutException full) {
                return;
            }
        }
        throw new AssertionError("The listener still takes connections");
    }
}
