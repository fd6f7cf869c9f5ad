package dev.quorate.controller.topic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.node.protocol.api.Apis;
import java.util.List;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsAssignment;
import org.apache.kafka.common.message.CreatePartitionsRequestData.CreatePartitionsTopic;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class PartitionCreationTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3).withTopic("t", 1, 2);

    @Test
    void newPartitionsGetTheReplicationFactorThatAMoveWillLeave() {
        cluster.send(ClusterFixture.move("t", List.of(1, 3)));

        assertThat(send(growth("t", 3))).isEqualTo(Errors.NONE);
        assertThat(send(assigned(4, List.of(3, 1)))).isEqualTo(Errors.NONE);

        assertThat(cluster.topic("t").partition(2).replicas()).hasSize(2);
        assertThat(cluster.topic("t").partition(3).replicas()).containsExactly(3, 1);
    }

    @Test
    void refusalsAndValidationWriteNothing() {
        var twice = growth("t", 2);
        twice.topics().add(new CreatePartitionsTopic().setName("t").setCount(3));

        assertThat(send(growth("t", 2).setValidateOnly(true))).isEqualTo(Errors.NONE);
        assertThat(send(twice)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(send(growth("none", 2))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(send(growth("t", 1))).isEqualTo(Errors.INVALID_PARTITIONS);
        assertThat(send(growth("t", Integer.MAX_VALUE))).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(send(assigned(3, List.of(1, 2)))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        assertThat(send(assigned(2, List.of(1)))).isEqualTo(Errors.INVALID_REPLICA_ASSIGNMENT);
        cluster.controller().grantOnly(Grants.of("ALTER kafka-cluster", "CREATE t"));
        assertThat(send(growth("t", 2))).isEqualTo(Errors.TOPIC_AUTHORIZATION_FAILED);

        assertThat(cluster.topic("t").partitionCount()).isEqualTo(1);
    }

    private static CreatePartitionsRequestData growth(String topic, int count) {
        var request = new CreatePartitionsRequestData();
        request.topics()
                .add(new CreatePartitionsTopic().setName(topic).setCount(count).setAssignments(null));
        return request;
    }

    private static CreatePartitionsRequestData assigned(int count, List<Integer> replicas) {
        var request = growth("t", count);
        request.topics().find("t").setAssignments(List.of(new CreatePartitionsAssignment().setBrokerIds(replicas)));
        return request;
    }

    private Errors send(CreatePartitionsRequestData request) {
        return Errors.forCode(cluster.controller()
                .call(Apis.CREATE_PARTITIONS, request)
                .results()
                .get(0)
                .errorCode());
    }
}
