package dev.quorate.system.fencing;

import static dev.quorate.system.fencing.Fencings.DIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.harness.Await;
import dev.quorate.harness.Cluster;
import dev.quorate.harness.ClusterNode;
import dev.quorate.harness.Kind;
import dev.quorate.harness.ListeningStandIn;
import dev.quorate.observer.PartitionInfo;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What follows the death of a broker's process. */
@Tag("long")
class DeadBrokerIT {
    private static final String TOPIC = "orders";
    private static final int NO_LEADER = -1;

    @Test
    void theNextControllerFencesABrokerThatDiedWithTheActiveOne() {
        try (Cluster cluster = Fencings.quorum().brokers(2, Kind.QUORATE).start()) {
            var fencings = new Fencings(cluster);
            cluster.client().createTopic(TOPIC, 4, 2);
            fencings.awaitWatched(cluster.node(101));
            ClusterNode leader = cluster.awaitLeader();

            leader.kill();
            cluster.node(101).kill();

            fencings.await(101, DIED);
            assertThat(fencings.watch.partitions()).hasSize(4).allMatch(partition -> partition.leader() == 102);
            assertThat(fencings.of(102)).isEmpty();
            fencings.watch.relaunch(cluster.node(101));
        }
    }

    @Test
    void noPartitionGoesToABrokerThatDiedAtTheSameTime() {
        try (Cluster cluster = Fencings.quorum().start()) {
            List<ListeningStandIn> brokers = cluster.listeningStandIns(12);
            var fencings = new Fencings(cluster);
            cluster.client().createTopic(TOPIC, 5000, 3);
            // They are in two of the three racks, so that every partition keeps a replica.
            List<ListeningStandIn> victims =
                    Stream.of(0, 1, 3, 4).map(brokers::get).toList();
            List<Integer> dead = victims.stream().map(ListeningStandIn::id).toList();
            victims.forEach(ListeningStandIn::awaitWatched);

            ListeningStandIn.killTogether(victims);

            dead.forEach(id -> fencings.await(id, DIED));
            assertThat(fencings.watch.partitions())
                    .anyMatch(partition -> dead.containsAll(partition.replicas().subList(0, 2)))
                    .allSatisfy(partition -> {
                        assertThat(partition.isr()).contains(partition.leader()).doesNotContainAnyElementsOf(dead);
                        assertThat(partition.leaderEpoch())
                                .as("changes of leader")
                                .isLessThanOrEqualTo(1);
                    });
        }
    }

    @Test
    void anEligibleReplicaThatReturnsStaysEligibleOnlyIfItHadShutDownCleanly() {
        try (Cluster cluster = Fencings.quorum().start()) {
            List<ListeningStandIn> brokers = cluster.listeningStandIns(3);
            var fencings = new Fencings(cluster);
            cluster.client().createTopic(TOPIC, 1, 3);
            cluster.client().setTopicConfig(TOPIC, "min.insync.replicas", "2");
            brokers.forEach(broker -> kill(broker, fencings));
            ListeningStandIn clean = brokers.get(1);
            ListeningStandIn unclean = brokers.get(2);
            assertThat(partition(fencings).eligibleLeaders()).containsExactlyInAnyOrder(clean.id(), unclean.id());

            unclean.start();
            assertThat(partition(fencings).eligibleLeaders()).containsExactly(clean.id());
            assertThat(partition(fencings).leader()).isEqualTo(NO_LEADER);

            clean.startAfterCleanShutdown();
            assertThat(partition(fencings).leader()).isEqualTo(clean.id());
            assertThat(partition(fencings).recovering()).isFalse();
        }
    }

    @Test
    void aBrokerThatIsBackBeforeItIsFencedRegistersAndLeavesTheIsr() {
        try (Cluster cluster = Fencings.quorum().start()) {
            ListeningStandIn broker = cluster.listeningStandIns(3).get(0);
            var fencings = new Fencings(cluster);
            cluster.client().createTopic(TOPIC, 1, 3);
            broker.awaitWatched();

            broker.kill();
            broker.start();

            assertThat(partition(fencings).isr()).hasSize(2).doesNotContain(broker.id());
        }
    }

    @Test
    void noUncleanElectionIsHeldWhileTheSessionLasts() {
        try (Cluster cluster = Fencings.quorum()
                .set("unclean.leader.election.interval.ms", 200)
                .start()) {
            var fencings = new Fencings(cluster);
            ListeningStandIn outOfSync = killTheOnlyReplicaInSync(cluster, fencings);

            // Each of these makes a controller look for leaders again.
            kill(outOfSync, fencings);
            outOfSync.start();
            cluster.client().setTopicConfig(TOPIC, "unclean.leader.election.enable", "false");
            cluster.client().setTopicConfig(TOPIC, "unclean.leader.election.enable", "true");
            cluster.awaitLeader().kill();

            Fencings.assertStays(() -> assertThat(partition(fencings).leader()).isEqualTo(NO_LEADER));
        }
    }

    @Test
    void anUncleanElectionIsHeldWhenTheSessionEnds() {
        try (Cluster cluster =
                Fencings.quorum().set("broker.session.timeout.ms", 9000).start()) {
            var fencings = new Fencings(cluster);

            ListeningStandIn outOfSync = killTheOnlyReplicaInSync(cluster, fencings);

            fencings.watch.awaitPartitions(
                    "the other replica leads",
                    TOPIC,
                    partition -> partition.leader() == outOfSync.id() && partition.recovering());
        }
    }

    @Test
    void aWrongFencingIsUndoneAndTwoSwitchEarlyFencingOffForThatBroker() {
        try (Cluster cluster = Fencings.quorum().start()) {
            List<ListeningStandIn> brokers = cluster.listeningStandIns(2);
            var fencings = new Fencings(cluster);
            ListeningStandIn impostor = brokers.get(0);
            for (int mistake = 0; mistake < 2; mistake++) {
                kill(impostor, fencings);
                impostor.resume();
                fencings.watch.awaitActive(impostor.id());
            }
            impostor.awaitWatched();

            impostor.kill();

            kill(brokers.get(1), fencings);
            Fencings.assertStays(() -> assertThat(fencings.of(impostor.id())).hasSize(2));
        }
    }

    @Test
    void oneSettingLeavesOnlyTheSession() {
        try (Cluster cluster = Fencings.quorum()
                .set("quorate.early.fencing.enable", false)
                .set("broker.session.timeout.ms", 5000)
                .start()) {
            ListeningStandIn broker = cluster.listeningStandIns(1).get(0);
            var fencings = new Fencings(cluster);
            Await.pause(Fencings.LONG_ENOUGH.dividedBy(2));
            assertThat(broker.connections()).isZero();

            broker.kill();

            fencings.await(broker.id(), "session expired");
        }
    }

    /** In a topic that allows unclean elections. Returns the other replica, which is unfenced. */
    private static ListeningStandIn killTheOnlyReplicaInSync(Cluster cluster, Fencings fencings) {
        List<ListeningStandIn> brokers = cluster.listeningStandIns(2);
        cluster.client().createTopic(TOPIC, 1, 2);
        cluster.client().setTopicConfig(TOPIC, "unclean.leader.election.enable", "true");
        ListeningStandIn outOfSync = brokers.get(1);
        kill(outOfSync, fencings);
        outOfSync.start();
        assertThat(partition(fencings).isr()).containsExactly(brokers.get(0).id());
        kill(brokers.get(0), fencings);
        return outOfSync;
    }

    private static void kill(ListeningStandIn broker, Fencings fencings) {
        broker.awaitWatched();
        int before = fencings.of(broker.id()).size();
        broker.kill();
        Await.that("it is fenced once more")
                .until(() -> fencings.of(broker.id()).size() > before);
        fencings.await(broker.id(), DIED);
    }

    private static PartitionInfo partition(Fencings fencings) {
        return fencings.watch.partitions().get(0);
    }
}
