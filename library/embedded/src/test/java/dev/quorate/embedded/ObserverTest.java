package dev.quorate.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.quorate.observer.Address;
import dev.quorate.observer.BrokerInfo;
import dev.quorate.observer.Change;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.ClusterView;
import dev.quorate.observer.IsrOutcome;
import dev.quorate.observer.LeadershipListener;
import dev.quorate.observer.ObserverBuilder;
import dev.quorate.observer.ObserverException;
import dev.quorate.observer.PartitionInfo;
import dev.quorate.observer.RegisteredBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library against real nodes in this JVM. */
class ObserverTest {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    @Test
    void syncShowsEveryAcknowledgedWriteThroughAFailover() throws Exception {
        var cluster = keep(EmbeddedCluster.builder().controllers(3).start());
        var observer = keep(ClusterObserver.open(cluster.bootstrapControllers()));
        Admin admin = admin(cluster);
        assertThat(observer.clusterId()).isEqualTo(cluster.clusterId());

        for (int i = 0; i < 20; i++) {
            if (i == 10) {
                cluster.stopNode(cluster.activeController());
            }
            admin.createTopics(List.of(new NewTopic("t" + i, 1, (short) 1)))
                    .all()
                    .get();
            assertThat(observer.sync().partition("t" + i, 0).orElseThrow().leader())
                    .isEqualTo(101);
        }
    }

    @Test
    void aSubscriberSeesEveryTopicThatCameAndWent() throws Exception {
        var cluster = keep(EmbeddedCluster.start());
        var observer = keep(ClusterObserver.open(cluster.bootstrapControllers()));
        var seen = new CopyOnWriteArrayList<String>();
        observer.subscribe(update -> update.changes().forEach(change -> {
            if (change instanceof Change.OfTopic topic) {
                seen.add((topic.after().isPresent() ? "+" : "-") + topic.name());
            }
        }));
        Admin admin = admin(cluster);
        var expected = new ArrayList<String>();
        for (int i = 0; i < 30; i++) {
            admin.createTopics(List.of(new NewTopic("t" + i, 1, (short) 1)))
                    .all()
                    .get();
            admin.deleteTopics(List.of("t" + i)).all().get();
            expected.addAll(List.of("+t" + i, "-t" + i));
        }

        patiently().untilAsserted(() -> assertThat(seen).isEqualTo(expected));
    }

    @Test
    void growsStaleAndKeepsItsViewWhileTheQuorumIsDown() {
        var cluster = keep(EmbeddedCluster.builder().brokers(0).start());
        var observer = keep(ClusterObserver.builder(cluster.bootstrapControllers())
                .set("request.timeout.ms", "300")
                .open());

        cluster.stopNode(1);
        assertThatThrownBy(observer::sync).isInstanceOf(ObserverException.class).hasMessageContaining("controller");
        Duration stale = observer.staleness();
        assertThat(stale).isGreaterThan(Duration.ofMillis(250));
        assertThat(observer.view().featureLevel("metadata.version")).isPositive();

        cluster.startNode(1);
        patiently().until(() -> observer.staleness().compareTo(stale) < 0);
    }

    @Test
    void aRestartedClusterIsReadyOnlyOnceItsBrokerHasRegisteredAnew() {
        var cluster = keep(EmbeddedCluster.builder()
                .set("broker.heartbeat.interval.ms", "100")
                .set("broker.session.timeout.ms", "1000")
                .start());
        var observer = keep(ClusterObserver.open(cluster.bootstrapControllers()));
        long firstEpoch = observer.view().broker(101).orElseThrow().epoch();

        // With no controller to take its leave of, the broker stays live in the log.
        cluster.stopNode(1);
        cluster.stopNode(101);
        cluster.startNode(1);
        cluster.startNode(101);
        cluster.awaitReady();

        assertThat(observer.sync().broker(101).orElseThrow().epoch()).isGreaterThan(firstEpoch);
    }

    @Test
    void aDirectoryServesOneObserverOfOneCluster(@TempDir Path directory) {
        var cluster = keep(EmbeddedCluster.builder().brokers(0).start());
        ObserverBuilder builder =
                ClusterObserver.builder(cluster.bootstrapControllers()).directory(directory);
        try (var first = builder.open()) {
            assertThatThrownBy(builder::open)
                    .isInstanceOf(ObserverException.class)
                    .hasMessageContaining(directory.toString());
            assertThat(first.sync().endOffset()).isPositive();
        }

        assertThat(keep(builder.open()).clusterId()).isEqualTo(cluster.clusterId());
        assertThatThrownBy(builder.clusterId("another")::open).hasMessageContainingAll("another", cluster.clusterId());
    }

    @Test
    void saysWhyItCannotOpenOrGoOn() {
        var cluster = keep(EmbeddedCluster.start());
        assertThatThrownBy(() -> ClusterObserver.open(cluster.bootstrapServers()))
                .hasMessageContaining("is a broker");
        assertThatThrownBy(() -> ClusterObserver.open("no port"))
                .isInstanceOf(ObserverException.class)
                .hasMessageContaining("HOST:PORT");

        var observer = ClusterObserver.open(cluster.bootstrapControllers());
        observer.close();
        assertThat(observer.termination()).succeedsWithin(Duration.ofMinutes(1));
        assertThatThrownBy(observer::sync).hasMessageContaining("closed");

        cluster.stopNode(101);
        cluster.stopNode(1);
        assertThatThrownBy(ClusterObserver.builder(cluster.bootstrapControllers())
                        .openTimeout(Duration.ofMillis(100))::open)
                .hasMessageContaining("No controller answered");
    }

    @Test
    void brokersLeadReportIsrsAndHandOver() throws Exception {
        var cluster = keep(EmbeddedCluster.start());
        RegisteredBroker first = register(cluster, 11);
        RegisteredBroker second = register(cluster, 12);
        BlockingQueue<String> firstHeard = listenTo(first);
        BlockingQueue<String> secondHeard = listenTo(second);
        createTopic(cluster, first, second);
        assertThat(next(firstHeard)).isEqualTo("gained [11, 12]");

        ClusterView view = first.observer().sync();
        PartitionInfo full = view.partition("t", 0).orElseThrow();
        BrokerInfo leader = view.broker(11).orElseThrow();
        BrokerInfo follower = view.broker(12).orElseThrow();
        assertThat(first.reportIsr(full, List.of(leader)).get()).isEqualTo(IsrOutcome.ACCEPTED);
        assertThat(next(firstHeard)).isEqualTo("changed [11]");
        assertThat(first.reportIsr(full, List.of(leader, follower)).get()).isEqualTo(IsrOutcome.OUTDATED);

        PartitionInfo shrunk = first.observer().sync().partition("t", 0).orElseThrow();
        var restartedSince = new BrokerInfo(12, follower.epoch() - 1, Optional.empty(), List.of(), false, false);
        assertThat(first.reportIsr(shrunk, List.of(leader, restartedSince)).get())
                .isEqualTo(IsrOutcome.INELIGIBLE_MEMBER);
        assertThat(second.reportIsr(shrunk, List.of(follower)).get()).isEqualTo(IsrOutcome.NOT_LEADER);
        assertThat(first.reportIsr(shrunk, List.of(leader, follower)).get()).isEqualTo(IsrOutcome.ACCEPTED);
        assertThat(next(firstHeard)).isEqualTo("changed [11, 12]");

        first.close();
        assertThat(next(firstHeard)).isEqualTo("lost");
        assertThat(next(secondHeard)).isEqualTo("gained [12]");
    }

    private void createTopic(EmbeddedCluster cluster, RegisteredBroker first, RegisteredBroker second)
            throws Exception {
        admin(cluster)
                .createTopics(List.of(new NewTopic("t", Map.of(0, List.of(first.id(), second.id())))))
                .all()
                .get();
    }

    private RegisteredBroker register(EmbeddedCluster cluster, int id) {
        return keep(ClusterObserver.builder(cluster.bootstrapControllers())
                .register(id, List.of(new Address("OWN", "127.0.0.1", 1, "PLAINTEXT"))));
    }

    private static BlockingQueue<String> listenTo(RegisteredBroker broker) {
        var heard = new LinkedBlockingQueue<String>();
        broker.onLeadership(new LeadershipListener() {
            @Override
            public void onGained(PartitionInfo partition) {
                heard.add("gained " + partition.isr());
            }

            @Override
            public void onChanged(PartitionInfo partition) {
                heard.add("changed " + partition.isr());
            }

            @Override
            public void onLost(PartitionInfo partition) {
                heard.add("lost");
            }
        });
        return heard;
    }

    private static String next(BlockingQueue<String> heard) throws InterruptedException {
        return heard.poll(1, TimeUnit.MINUTES);
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(5));
    }

    private Admin admin(EmbeddedCluster cluster) {
        return keep(Admin.create(Map.of("bootstrap.servers", cluster.bootstrapServers())));
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.push(resource);
        return resource;
    }
}
