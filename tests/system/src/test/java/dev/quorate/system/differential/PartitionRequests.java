package dev.quorate.system.differential;

import dev.quorate.system.differential.Draw.Target;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.DirectoryId;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.metadata.BrokerRegistration;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.metadata.Replicas;

/** Requests about existing partitions. */
final class PartitionRequests {
    private PartitionRequests() {}

    static ApiMessage isrUpdate(Draw draw) {
        PartitionRegistration led =
                draw.partitions(PartitionRegistration::hasLeader).get(0).partition();
        int leader = led == null || draw.percent(5) ? draw.broker() : led.leader;
        var request = new AlterPartitionRequestData().setBrokerId(leader).setBrokerEpoch(draw.epochOf(leader));
        for (Target target : draw.partitions(partition -> partition.leader == leader)) {
            var update = new AlterPartitionRequestData.PartitionData().setPartitionIndex(target.index());
            PartitionRegistration partition = target.partition();
            if (partition != null) {
                update.setLeaderEpoch(partition.leaderEpoch + draw.mostly(0, -1, 1))
                        .setPartitionEpoch(partition.partitionEpoch + draw.mostly(0, -1, 1))
                        .setLeaderRecoveryState((byte) (draw.percent(6) ? 1 : 0));
                for (int member : proposedIsr(draw, partition)) {
                    if (draw.version() < 3) {
                        update.newIsr().add(member);
                    } else {
                        update.newIsrWithEpochs()
                                .add(new AlterPartitionRequestData.BrokerState()
                                        .setBrokerId(member)
                                        .setBrokerEpoch(draw.percent(30) ? -1 : draw.epochOf(member)));
                    }
                }
            }
            request.topics()
                    .add(new AlterPartitionRequestData.TopicData()
                            .setTopicId(target.topicId())
                            .setPartitions(List.of(update)));
        }
        return request;
    }

    static ApiMessage election(Draw draw) {
        boolean unclean = draw.version() >= 1 && draw.percent(40);
        var request = new ElectLeadersRequestData().setElectionType((byte) (unclean ? draw.mostly(1, 7) : 0));
        if (draw.version() >= 1 && draw.percent(15)) {
            return request.setTopicPartitions(null);
        }
        for (Target target :
                draw.partitions(partition -> unclean ? !partition.hasLeader() : !partition.hasPreferredLeader())) {
            request.topicPartitions()
                    .add(new ElectLeadersRequestData.TopicPartitions()
                            .setTopic(target.topic())
                            .setPartitions(List.of(target.index())));
        }
        return request;
    }

    static ApiMessage reassignment(Draw draw) {
        boolean cancel = draw.percent(30);
        var request = new AlterPartitionReassignmentsRequestData()
                .setAllowReplicationFactorChange(draw.version() < 1 || draw.percent(80));
        for (Target target : draw.partitions(partition -> isReassigning(partition) == cancel)) {
            var move = new AlterPartitionReassignmentsRequestData.ReassignablePartition()
                    .setPartitionIndex(target.index())
                    .setReplicas(cancel ? null : draw.replicas(draw.oneOf(1, 2, 3, 3, 3, 4)));
            request.topics()
                    .add(new AlterPartitionReassignmentsRequestData.ReassignableTopic()
                            .setName(target.topic())
                            .setPartitions(List.of(move)));
        }
        return request;
    }

    static ApiMessage reassignmentListing(Draw draw) {
        var request = new ListPartitionReassignmentsRequestData();
        return draw.percent(50)
                ? request
                : request.setTopics(List.of(new ListPartitionReassignmentsRequestData.ListPartitionReassignmentsTopics()
                        .setName(draw.topic())
                        .setPartitionIndexes(draw.sample(List.of(-1, 0, 1, 2), 3))));
    }

    static ApiMessage directoryAssignment(Draw draw) {
        int id = draw.broker();
        BrokerRegistration broker = draw.image().cluster().broker(id);
        var request = new AssignReplicasToDirsRequestData().setBrokerId(id).setBrokerEpoch(draw.epochOf(id));
        for (Target target : draw.partitions(partition -> Replicas.contains(partition.replicas, id))) {
            Uuid directory = broker == null || broker.directories().isEmpty() || draw.percent(8)
                    ? draw.oneOf(DirectoryId.LOST, DirectoryId.UNASSIGNED, Draw.UNKNOWN_ID)
                    : draw.among(broker.directories());
            var topic = new AssignReplicasToDirsRequestData.TopicData()
                    .setTopicId(target.topicId())
                    .setPartitions(List.of(
                            new AssignReplicasToDirsRequestData.PartitionData().setPartitionIndex(target.index())));
            request.directories()
                    .add(new AssignReplicasToDirsRequestData.DirectoryData()
                            .setId(directory)
                            .setTopics(List.of(topic)));
        }
        return request;
    }

    static boolean isReassigning(PartitionRegistration partition) {
        return partition.addingReplicas.length + partition.removingReplicas.length > 0;
    }

    private static List<Integer> proposedIsr(Draw draw, PartitionRegistration partition) {
        List<Integer> isr = new ArrayList<>();
        for (int replica : draw.sample(Replicas.toList(partition.replicas), partition.replicas.length)) {
            BrokerRegistration broker = draw.image().cluster().broker(replica);
            boolean active = broker != null && !broker.fenced() && !broker.inControlledShutdown();
            if (draw.percent(replica == partition.leader ? 97 : active ? 75 : 5)) {
                isr.add(replica);
            }
        }
        if (draw.percent(3)) {
            isr.add(draw.among(Draw.BROKERS));
        }
        return isr;
    }
}
