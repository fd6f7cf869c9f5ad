package dev.quorate.harness;

import dev.quorate.observer.BrokerInfo;
import dev.quorate.observer.ClusterObserver;
import dev.quorate.observer.PartitionInfo;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;

/** What the controllers have committed about brokers and partitions. It tails their log, be they Quorate's or Kafka's. */
public final class ClusterWatch implements AutoCloseable {
    private final ClusterObserver observer;

    ClusterWatch(Cluster cluster) {
        observer = ClusterObserver.builder(cluster.bootstrapControllers())
                .openTimeout(Await.PATIENCE)
                .open();
    }

    /** With all that was committed before the call. */
    public List<PartitionInfo> partitions() {
        return observer.sync().topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    /** Waits until each partition of the topic passes the test. */
    public void awaitPartitions(String what, String topic, Predicate<PartitionInfo> test) {
        often(what).until(() -> all(topic, test));
    }

    public void awaitFullIsrs(String topic) {
        awaitPartitions(
                "every replica is in sync", topic, partition -> partition.isr().containsAll(partition.replicas()));
    }

    public void awaitPreferredLeaders(String topic, Duration patience) {
        often("the preferred replicas lead")
                .atMost(patience)
                .until(() -> all(
                        topic,
                        partition -> partition.leader() == partition.replicas().get(0)));
    }

    public void awaitFenced(int brokerId) {
        awaitBroker(brokerId, "is fenced", BrokerInfo::fenced);
    }

    public void awaitActive(int brokerId) {
        awaitBroker(brokerId, "is active", BrokerInfo::isActive);
    }

    /** Launches a broker that has run before, and waits until its new run is active. */
    public void relaunch(ClusterNode broker) {
        long lastEpoch = observer.view().broker(broker.id()).orElseThrow().epoch();
        broker.start();
        awaitBroker(broker.id(), "is active again", info -> info.epoch() > lastEpoch && info.isActive());
    }

    @Override
    public void close() {
        observer.close();
    }

    private void awaitBroker(int id, String what, Predicate<BrokerInfo> test) {
        often("broker " + id + " " + what)
                .until(() -> observer.view().broker(id).filter(test).isPresent());
    }

    private boolean all(String topic, Predicate<PartitionInfo> test) {
        return observer.view().topic(topic).orElseThrow().partitions().stream().allMatch(test);
    }

    /** Benchmarks time these waits, so they look often. */
    private static ConditionFactory often(String what) {
        return Await.that(what).pollInterval(Duration.ofMillis(2));
    }
}
