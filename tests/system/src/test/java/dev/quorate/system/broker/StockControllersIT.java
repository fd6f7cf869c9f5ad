package dev.quorate.system.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.ClusterNode.Role;
import dev.quorate.harness.Kind;
import dev.quorate.harness.Wire;
import dev.quorate.observer.ClusterObserver;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Quorate's broker and observer under Apache Kafka's own controllers. */
class StockControllersIT {
    @Test
    void underTheCurrentRelease() {
        runUnder(Kind.KAFKA);
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"3.9.2", "4.1.2"})
    void underAnOlderRelease(String version) {
        runUnder(Kind.kafka(version));
    }

    private static void assertLibrarySyncs(Cluster cluster) {
        try (ClusterObserver library = ClusterObserver.open(cluster.bootstrapControllers())) {
            cluster.client().createTopic("synced", 1, 1);
            assertThat(library.sync().partition("synced", 0).orElseThrow().leader())
                    .isEqualTo(101);
        }
    }

    private static void runUnder(Kind stock) {
        try (Cluster cluster = Cluster.builder()
                .controllers(1, stock)
                .brokers(1, Kind.QUORATE)
                .observers(1)
                .start()) {
            ClusterNode broker = cluster.node(101);
            ClusterNode observer = cluster.node(201);
            // An older controller wakes a parked fetch only for new records, so each write takes an idle interval.
            Admins.assertReadsItsWrites(broker, 5);
            Admins.assertReadsItsWrites(observer, 5);

            assertLibrarySyncs(cluster);

            ClusterNode real = cluster.add(Role.BROKER, stock).start();
            assertThat(broker.awaitExit()).isNotZero();
            assertThat(broker.log()).contains("Broker 102 is an Apache Kafka broker", "process.roles=observer");
            assertThat(broker.start().awaitExit()).isNotZero();
            assertThat(broker.log()).contains("unregister it if it is gone for good");

            Await.that("the observer shows the real broker alone").until(() -> {
                try (Wire wire = observer.connect()) {
                    var all = new DescribeClusterRequestData().setIncludeFencedBrokers(true);
                    var brokers =
                            wire.call(all, DescribeClusterResponseData.class).brokers();
                    return brokers.size() == 1 && brokers.find(real.id()) != null;
                }
            });
        }
    }
}
