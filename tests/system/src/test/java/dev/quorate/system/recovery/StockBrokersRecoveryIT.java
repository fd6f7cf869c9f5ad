package dev.quorate.system.recovery;

import static dev.quorate.system.recovery.StockCluster.get;
import static dev.quorate.system.recovery.StockCluster.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Traffic;
import dev.quorate.harness.Wire;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's runbooks, under Apache Kafka's own brokers while they carry messages. */
@Tag("long")
class StockBrokersRecoveryIT {
    @Test
    void twoOfThreeControllersAreLostForGood() {
        try (Cluster cluster = StockCluster.builder(3).dynamic().start();
                Traffic traffic = Traffic.start(cluster)) {
            var stock = new StockCluster(cluster);
            cluster.node(1).kill();
            // The survivor still takes this broker for a leader, and for in sync.
            stopLeaderOfFirstPartition(cluster, stock);
            traffic.awaitProgress();
            for (ClusterNode lost : List.of(cluster.node(2), cluster.node(3))) {
                lost.kill();
                lost.wipe();
            }
            traffic.awaitProgress();

            operator(cluster, stock, traffic).recoverFromASurvivor();

            assertThat(Operator.voters(cluster)).containsExactly(1, 2, 3);
            traffic.verify();
        }
    }

    @Test
    void allThreeControllersAreLostLongAfterTheBackup() {
        try (Cluster cluster = StockCluster.builder(3).start();
                Traffic traffic = Traffic.start(cluster)) {
            var stock = new StockCluster(cluster);
            Operator operator = operator(cluster, stock, traffic);
            operator.takeBackup();
            stock.create("late", List.of(101, 102, 103));
            ClusterNode lagging = stopLeaderOfFirstPartition(cluster, stock);
            // A broker takes a new block of producer ids at every start.
            long issued = newProducerId(lagging.start().awaitListening());
            stock.awaitFullIsrs();
            lagging.stop();
            List<Integer> others = cluster.brokers().stream()
                    .filter(broker -> broker != lagging)
                    .map(ClusterNode::id)
                    .toList();
            reassignSecondPartition(cluster, stock, others);
            traffic.awaitProgress();
            stock.loseControllers();
            traffic.awaitProgress();

            operator.restore();

            assertThat(ids(stock.partitions(Traffic.PLAIN_TOPIC).get(1).replicas()))
                    .isEqualTo(others);
            assertThat(stock.topics()).contains("late");
            assertThat(newProducerId(lagging)).isGreaterThan(issued);
            traffic.verify();
        }
    }

    private static Operator operator(Cluster cluster, StockCluster stock, Traffic traffic) {
        return new Operator(cluster).afterEachBroker(() -> {
            stock.awaitFullIsrs();
            traffic.awaitProgress();
        });
    }

    private static ClusterNode stopLeaderOfFirstPartition(Cluster cluster, StockCluster stock) {
        ClusterNode leader = cluster.node(
                stock.partitions(Traffic.PLAIN_TOPIC).get(0).leader().id());
        stock.stopReplica(leader, Traffic.PLAIN_TOPIC);
        return leader;
    }

    private static void reassignSecondPartition(Cluster cluster, StockCluster stock, List<Integer> replicas) {
        var partition = new TopicPartition(Traffic.PLAIN_TOPIC, 1);
        get(cluster.admin()
                .alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(replicas))))
                .all());
        Await.that(partition + " is on " + replicas)
                .until(() -> ids(stock.partitions(Traffic.PLAIN_TOPIC).get(1).replicas())
                        .equals(replicas));
    }

    private static long newProducerId(ClusterNode broker) {
        var request = new InitProducerIdRequestData().setTransactionalId(null).setTransactionTimeoutMs(60_000);
        return Await.that(broker + " issues a producer id")
                .until(
                        () -> {
                            try (Wire wire = broker.connect()) {
                                return wire.call(request, (short) 4, InitProducerIdResponseData.class);
                            }
                        },
                        response -> response.errorCode() == 0)
                .producerId();
    }
}
