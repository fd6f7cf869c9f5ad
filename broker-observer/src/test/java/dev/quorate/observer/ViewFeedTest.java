package dev.quorate.observer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.broker.ScriptedReplica;
import dev.quorate.broker.lifecycle.Registration;
import dev.quorate.image.record.AccessControlEntryRecord;
import dev.quorate.image.record.Acl;
import dev.quorate.image.record.ConfigRecord;
import dev.quorate.image.record.MetadataRecord;
import dev.quorate.image.record.NoOpRecord;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.image.record.RegisterBrokerRecord;
import dev.quorate.image.record.RemoveTopicRecord;
import dev.quorate.image.record.TopicRecord;
import dev.quorate.node.catalog.acl.AclRules;
import dev.quorate.raft.RaftStatus;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ViewFeedTest {
    private static final int SELF = 7;
    private static final UUID RUN = new UUID(7, 7);
    private static final UUID ORDERS = new UUID(5, 5);

    private final ScriptedReplica replica = new ScriptedReplica();
    private final ViewFeed feed = new ViewFeed(new AclRules(Set.of("User:root"), false));
    private final BlockingQueue<Update> updates = new LinkedBlockingQueue<>();

    @BeforeEach
    void load() {
        replica.addListener(feed);
        commit(new TopicRecord("orders", ORDERS), partition(0, SELF, 8));
    }

    @AfterEach
    void end() {
        feed.end();
    }

    @Test
    void aViewNeverChanges() {
        ClusterView before = feed.latest();
        commit(new RemoveTopicRecord(ORDERS));

        assertThat(before.topic(ORDERS).orElseThrow().leader(0)).isEqualTo(SELF);
        assertThat(before.partition("orders", 0).orElseThrow().isr()).containsExactly(SELF, 8);
        assertThat(before.partition("orders", 1)).isEmpty();
        assertThat(feed.latest().topics()).isEmpty();
    }

    @Test
    void decidesFromAcls() {
        commit(new AccessControlEntryRecord(
                new UUID(1, 1), new Acl((byte) 2, "ord", Acl.PREFIXED, "User:alice", "*", (byte) 3, (byte) 3)));

        assertThat(mayDescribeOrders("User:alice")).isTrue();
        assertThat(mayDescribeOrders("User:root")).isTrue();
        assertThat(mayDescribeOrders("User:bob")).isFalse();
        assertThat(feed.latest().acls())
                .containsExactly(new AclInfo(ResourceKind.TOPIC, "ord", true, "User:alice", "*", Operation.READ, true));
    }

    @Test
    void namesEveryOperationAndResourceOfKafka() {
        assertThat(Operation.values())
                .hasSize(AclOperation.values().length
                        - List.of(AclOperation.UNKNOWN, AclOperation.ANY).size());
        assertThat(ResourceKind.values())
                .hasSize(ResourceType.values().length
                        - List.of(ResourceType.UNKNOWN, ResourceType.ANY).size());
    }

    @Test
    void showsNoPassword() throws InterruptedException {
        subscribe();
        String key = "listener.name.ssl.ssl.key.password";
        commit(new ConfigRecord(ConfigRecord.BROKER, "7", key, "secret"));

        assertThat(next().changes()).isEmpty();
        assertThat(feed.latest().config(ConfigScope.BROKER, "7", key)).isEmpty();
        assertThat(feed.latest().configs(ConfigScope.BROKER, "7")).isEmpty();
    }

    @Test
    void startsWithEverythingAndThenReportsEachChange() throws InterruptedException {
        Update first = subscribe();
        commit(new NoOpRecord());
        commit(retention(1));
        replica.installSnapshotWith(retention(2));

        assertThat(first.replacesHistory()).isTrue();
        assertThat(first.changes()).hasExactlyElementsOfTypes(Change.OfTopic.class, Change.OfPartition.class);
        Update second = next();
        assertThat(second.replacesHistory()).isFalse();
        assertThat(second.previous()).isSameAs(first.view());
        assertThat(second.changes())
                .containsExactly(new Change.OfConfig(
                        ConfigScope.TOPIC, "orders", "retention.ms", Optional.empty(), Optional.of("1")));
        assertThat(next().replacesHistory()).isTrue();
    }

    @Test
    void aThrowingListenerMissesNothing() throws InterruptedException {
        feed.subscribe(
                update -> {
                    updates.add(update);
                    Thread.currentThread().interrupt();
                    throw new AssertionError("the listener's own bug");
                },
                () -> {});
        next();
        commit(retention(1));

        assertThat(next().changes()).hasSize(1);
    }

    @Test
    void aStuckListenerHoldsUpNobodyAndIsToldOfTheJump() throws InterruptedException {
        var gate = new Semaphore(0);
        feed.subscribe(
                update -> {
                    updates.add(update);
                    gate.acquireUninterruptibly();
                },
                () -> {});
        Update first = next();
        for (int i = 0; i <= Subscription.MAX_BACKLOG; i++) {
            commit(retention(i));
        }
        var other = new CompletableFuture<Update>();
        feed.subscribe(other::complete, () -> {});
        assertThat(other.join().view()).isSameAs(feed.latest());

        gate.release(2);
        Update jump = next();
        assertThat(jump.replacesHistory()).isTrue();
        assertThat(jump.previous()).isSameAs(first.view());
        assertThat(jump.view()).isSameAs(feed.latest());
    }

    @Test
    void aBacklogThatHoldsTooMuchHeapBecomesOneUpdate() throws InterruptedException {
        var subscription = new Subscription(feed.latest(), 10_000, updates::add, ended -> {});
        for (int i = 0; i < 200; i++) {
            commit(retention(i));
            subscription.offer(feed.latest(), false);
        }

        subscription.start();

        assertThat(next().replacesHistory()).isTrue();
        subscription.close();
    }

    @Test
    void reportsEachTermOfThisRunOfTheBrokerOnce() {
        var calls = new ArrayList<String>();
        var leaderships = new Leaderships(new Registration("c", SELF, RUN, List.of(), null), new LeadershipListener() {
            @Override
            public void onGained(PartitionInfo partition) {
                calls.add("gained " + partition.index() + "@" + partition.leaderEpoch());
            }

            @Override
            public void onChanged(PartitionInfo partition) {
                calls.add("changed " + partition.isr());
            }

            @Override
            public void onLost(PartitionInfo partition) {
                calls.add("lost " + partition.index() + "@" + partition.leaderEpoch());
            }
        });
        feed.subscribe(leaderships::accept, leaderships::loseAll);
        commit(registration(new UUID(6, 6)));
        commit(PartitionChangeRecord.of(ORDERS, 0).leader(SELF).build());
        commit(registration(RUN));
        commit(PartitionChangeRecord.of(ORDERS, 0).isr(new int[] {SELF}).build());
        commit(PartitionChangeRecord.of(ORDERS, 0).leader(SELF).build());
        commit(PartitionChangeRecord.of(ORDERS, 0).leader(8).build(), partition(1, SELF));
        commit(new RemoveTopicRecord(ORDERS));
        commit(new TopicRecord("orders", ORDERS), partition(0, SELF));
        feed.end();
        feed.drain();

        assertThat(calls)
                .containsExactly(
                        "gained 0@1",
                        "changed [7]",
                        "lost 0@1",
                        "gained 0@2",
                        "lost 0@2",
                        "gained 1@0",
                        "lost 1@0",
                        "gained 0@0",
                        "lost 0@0");
    }

    @Test
    void freshnessAdvancesUnderWritesThatTheViewAlwaysTrails() {
        var freshness = new Freshness(0);

        assertThat(freshness.update(5, leaderSaid(10, 100))).isZero();
        assertThat(freshness.update(10, leaderSaid(20, 200))).isEqualTo(100);
        assertThat(freshness.update(15, leaderSaid(30, 300))).isEqualTo(100);
        assertThat(freshness.update(30, leaderSaid(30, 400))).isEqualTo(400);
    }

    private static RaftStatus leaderSaid(long highWatermark, long atMs) {
        return new RaftStatus(
                RaftStatus.State.OBSERVER, null, null, 0, null, 0, 0, highWatermark, atMs, null, null, null, null);
    }

    private boolean mayDescribeOrders(String principal) {
        return feed.latest()
                .isAllowed(
                        principal, InetAddress.getLoopbackAddress(), Operation.DESCRIBE, ResourceKind.TOPIC, "orders");
    }

    private Update subscribe() throws InterruptedException {
        feed.subscribe(updates::add, () -> {});
        return next();
    }

    private Update next() throws InterruptedException {
        return Objects.requireNonNull(updates.poll(1, TimeUnit.MINUTES), "no update came");
    }

    private void commit(MetadataRecord... records) {
        replica.commit(List.of(records));
    }

    private static ConfigRecord retention(int ms) {
        return new ConfigRecord(ConfigRecord.TOPIC, "orders", "retention.ms", Integer.toString(ms));
    }

    private static PartitionRecord partition(int index, int... replicas) {
        return PartitionRecord.created(ORDERS, index, replicas, replicas, List.of());
    }

    private static RegisterBrokerRecord registration(UUID run) {
        return new RegisterBrokerRecord(SELF, 1, run, List.of(), List.of(), null, false, false, false, List.of(), null);
    }
}
