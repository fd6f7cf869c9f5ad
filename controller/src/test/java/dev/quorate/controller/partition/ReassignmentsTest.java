package dev.quorate.controller.partition;

import static dev.quorate.controller.ClusterFixture.move;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class ReassignmentsTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3, 4, 5).withTopic("t", 1, 2, 3);

    @Test
    void aMoveEndsWhenEveryNewReplicaIsInSync() {
        moveTo(4, 5, 3);
        assertThat(ongoing())
                .containsExactly(new OngoingPartitionReassignment()
                        .setReplicas(List.of(4, 5, 3, 1, 2))
                        .setAddingReplicas(List.of(4, 5))
                        .setRemovingReplicas(List.of(1, 2)));
        assertThat(cluster.alterIsr("t", 1, 2, 3, 4)).isEqualTo(Errors.NONE);
        assertThat(ongoing()).hasSize(1);

        assertThat(cluster.alterIsr("t", 1, 2, 3, 4, 5)).isEqualTo(Errors.NEW_LEADER_ELECTED);

        assertThat(ongoing()).isEmpty();
        assertThat(partition().replicas()).containsExactly(4, 5, 3);
        assertThat(partition().isr()).containsExactly(3, 4, 5);
        assertThat(partition().leader()).isEqualTo(4);
        assertThat(partition().directories()).hasSize(3);
    }

    @Test
    void droppingAReplicaWaitsForThoseThatStayAndStartsALeaderEpoch() {
        cluster.alterIsr("t", 1, 3);
        moveTo(1, 2);
        assertThat(partition().removingReplicas()).containsExactly(3);

        cluster.alterIsr("t", 1, 3, 2);

        assertThat(partition().replicas()).containsExactly(1, 2);
        assertThat(partition().leader()).isEqualTo(1);
        assertThat(partition().leaderEpoch()).isEqualTo(1);
    }

    @Test
    void aNewTargetStillWaitsForTheReplicasThatTheOldOneWasAdding() {
        moveTo(1, 2, 4);
        moveTo(1, 5, 4);
        cluster.alterIsr("t", 1, 2, 3, 5);

        assertThat(partition().addingReplicas()).containsExactly(4, 5);
    }

    @Test
    void movingBackOrKeepingEverythingEndsAtTheNewTarget() {
        moveTo(1, 2, 4);
        moveTo(1, 2, 3);
        assertThat(partition().replicas()).containsExactly(1, 2, 3);

        moveTo(1, 2, 4);
        moveTo(1, 2, 3, 4);
        cluster.alterIsr("t", 1, 2, 3, 4);
        assertThat(partition().replicas()).containsExactly(1, 2, 3, 4);
        assertThat(ongoing()).isEmpty();
    }

    @Test
    void cancellingDropsTheNewReplicas() {
        assertThat(cluster.send(move("t", null))).isEqualTo(Errors.NO_REASSIGNMENT_IN_PROGRESS);
        moveTo(1, 4, 5);
        cluster.alterIsr("t", 1, 2, 4);

        assertThat(cluster.send(move("t", null))).isEqualTo(Errors.NONE);

        assertThat(partition().replicas()).containsExactly(1, 2, 3);
        assertThat(partition().isr()).containsExactly(1, 2);
    }

    @Test
    void cancellingNeverDropsTheOnlyCompleteCopyUnasked() {
        moveTo(1, 4, 5);
        cluster.alterIsr("t", 1, 4);
        cluster.fence(1);

        assertThat(cluster.send(move("t", null))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        cluster.withConfig("t", "unclean.leader.election.enable", "true");
        assertThat(cluster.send(move("t", null))).isEqualTo(Errors.NONE);
        assertThat(partition().leader()).isEqualTo(2);
    }

    @Test
    void badTargetsAreRefused() {
        assertThat(cluster.send(move("none", List.of(1)))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        for (List<Integer> target : List.of(List.<Integer>of(), List.of(1, 9), List.of(1, 1))) {
            assertThat(cluster.send(move("t", target))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        }
        assertThat(cluster.send(move("t", List.of(1, 2)).setAllowReplicationFactorChange(false)))
                .isEqualTo(Errors.INVALID_REPLICATION_FACTOR);
        assertThat(partition().partitionEpoch()).isZero();
    }

    private void moveTo(Integer... target) {
        assertThat(cluster.send(move("t", List.of(target)))).isEqualTo(Errors.NONE);
    }

    private PartitionRecord partition() {
        return cluster.partition("t");
    }

    private List<OngoingPartitionReassignment> ongoing() {
        var reply = cluster.controller()
                .call(Apis.LIST_PARTITION_REASSIGNMENTS, new ListPartitionReassignmentsRequestData());
        return reply.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }
}
