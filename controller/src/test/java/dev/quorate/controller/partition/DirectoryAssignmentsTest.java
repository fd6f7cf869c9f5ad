package dev.quorate.controller.partition;

import static dev.quorate.controller.ClusterFixture.directory;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quorate.controller.ClusterFixture;
import dev.quorate.image.MetadataVersion;
import dev.quorate.image.record.Directories;
import dev.quorate.image.record.PartitionChangeRecord;
import dev.quorate.image.record.PartitionRecord;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.storage.Uuids;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class DirectoryAssignmentsTest {
    private final ClusterFixture cluster =
            new ClusterFixture().withBrokers(1, 2, 3).withTopic("a", 1, 2).withTopic("b", 1, 2);

    @Test
    void aFailedDirectoryTakesOnlyItsOwnReplicasOffline() {
        assign(cluster, 1, "a", directory(1, 0));
        assign(cluster, 1, "b", directory(1, 1));
        assertThat(cluster.partition("a").directories())
                .containsExactly(Uuids.fromKafka(directory(1, 0)), Directories.UNASSIGNED);

        cluster.send(cluster.beat(1).setOfflineLogDirs(List.of(directory(1, 0))));

        assertThat(cluster.broker(1).logDirs()).containsExactly(Uuids.fromKafka(directory(1, 1)));
        assertThat(cluster.partition("a").isr()).containsExactly(2);
        assertThat(cluster.partition("b").leader()).isEqualTo(1);
    }

    @Test
    void aBrokerThatReportsAFailureAsItIsUnfencedDoesNotLeadFromThatDirectory() {
        assign(cluster, 1, "a", directory(1, 0));
        cluster.fence(2, 1);

        cluster.send(cluster.beat(1).setOfflineLogDirs(List.of(directory(1, 0))));

        assertThat(cluster.partition("a").leader()).isEqualTo(PartitionRecord.NO_LEADER);
        assertThat(cluster.partition("b").leader()).isEqualTo(1);
    }

    @Test
    void aReplicaReportedLostLeavesTheIsr() {
        assertThat(assign(cluster, 1, "a", Uuids.toKafka(Directories.LOST))).isEqualTo(Errors.NONE);

        assertThat(cluster.partition("a").leader()).isEqualTo(2);
        assertThat(cluster.partition("a").directories()).startsWith(Directories.LOST);
    }

    @Test
    void aDirectoryIsKeptWhenTheSameChangeFinishesAMove() {
        var readyToFinish = PartitionChangeRecord.of(cluster.topic("a").id(), 0).removingReplicas(new int[] {2});
        cluster.controller().append(List.of(readyToFinish.build()));

        assign(cluster, 1, "a", directory(1, 1));

        assertThat(cluster.partition("a").directories()).containsExactly(Uuids.fromKafka(directory(1, 1)));
    }

    @Test
    void aBrokerSpeaksOnlyForItsOwnReplicas() {
        assertThat(assign(cluster, 3, "a", directory(3, 0))).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER);
    }

    @Test
    void aBrokerWithOneDirectoryNeedsNoAssignment() {
        cluster.start(cluster.registration(4).setLogDirs(List.of(directory(4, 0))));

        assertThat(cluster.withTopic("c", 4).partition("c").directories())
                .containsExactly(Uuids.fromKafka(directory(4, 0)));
    }

    @Test
    void oldMetadataVersionsHaveNoDirectories() {
        var old = new ClusterFixture(MetadataVersion.V3_7_IV1, Map.of())
                .withBrokers(1)
                .withTopic("a", 1);

        assertThat(assign(old, 1, "a", directory(1, 0))).isEqualTo(Errors.UNSUPPORTED_VERSION);
    }

    private static Errors assign(ClusterFixture cluster, int broker, String topic, Uuid directory) {
        var replicas = new AssignReplicasToDirsRequestData.TopicData()
                .setTopicId(Uuids.toKafka(cluster.topic(topic).id()))
                .setPartitions(List.of(new AssignReplicasToDirsRequestData.PartitionData()));
        var request = new AssignReplicasToDirsRequestData()
                .setBrokerId(broker)
                .setBrokerEpoch(cluster.broker(broker).brokerEpoch())
                .setDirectories(List.of(new AssignReplicasToDirsRequestData.DirectoryData()
                        .setId(directory)
                        .setTopics(List.of(replicas))));
        var reply = cluster.controller().call(Apis.ASSIGN_REPLICAS_TO_DIRS, request);
        return Errors.forCode(
                reply.errorCode() != 0
                        ? reply.errorCode()
                        : reply.directories()
                                .get(0)
                                .topics()
                                .get(0)
                                .partitions()
                                .get(0)
                                .errorCode());
    }
}
